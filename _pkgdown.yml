# docs/ holds the developers' pages, so the site goes elsewhere.
destination: _site

template:
  bootstrap: 5

reference:
  - title: Fit k-means
    contents:
      - swiftmeans
      - natural_breaks
  - title: Data beyond memory
    contents:
      - row_chunks
      - shards
  - title: Other strategies
    contents:
      - minibatch_kmeans
      - bisecting_kmeans
      - xmeans
  - title: Seed
    contents:
      - seed_centers
      - potential
  - title: Use a fit
    contents:
      - predict.swiftmeans
      - fitted.swiftmeans
      - summary.swiftmeans
      - tidy.swiftmeans
      - match_clusters
  - title: Choose k and judge a clustering
    contents:
      - choose_k
      - silhouette_widths
      - cluster_quality
      - cluster_stability
      - compare_clusterings
  - title: Plot
    contents:
      - starts_with("plot")
  - title: Other objectives
    contents:
      - kphi_means
      - trimmed_kmeans
      - predict.swiftmeans_trimmed
      - kmedians
      - spherical_kmeans
      - minkowski_kmeans
      - fuzzy_cmeans
      - predict.swiftmeans_fuzzy
      - kmedoids
      - predict.swiftmeans_medoids
      - balanced_kmeans
      - gaussian_mixture
      - predict.swiftmeans_mixture
      - logLik.swiftmeans_mixture
  - title: Applications
    contents:
      - quantize_image
      - predict.swiftmeans_image
      - nearest_centroid
      - predict.swiftmeans_centroid
  - title: Work with other packages
    contents:
      - swiftmeans_cbi
      - tidyclust_fit
  - title: Generate example data
    contents:
      - starts_with("simulate_")
  - title: Options and conditions
    contents:
      - swiftmeans-package

articles:
  - title: Guides
    navbar: ~
    contents:
      - swiftmeans
      - theory
      - algorithms
      - methods
      - large-data
      - limits
      - seeding
