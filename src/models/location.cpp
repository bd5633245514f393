// A step of reweighted least squares (Weiszfeld 1937), with a line search so that it suits any
// loss.
//
// Each row's loss is replaced by the parabola about that row that has the same slope at the centre.
// Where the loss has a corner at 0, that parabola grows infinitely steep as the centre nears a row,
// and traps it. So the nearest row is given a cone instead, whose sum with the parabolas still has
// its minimum in closed form. That lands exactly on a row that is optimal, and from a row that is
// not it is the step of Vardi and Zhang (2000).
#include "models/location.h"

#include "kernel/row_ops.h"

namespace swiftmeans {
namespace {

// A share of the cost that is lost in rounding.
constexpr double kLeastGain = 1e-14;

std::vector<double> distances_to(const Matrix& points, const double* center, double unit,
                                 Team& team) {
  std::vector<double> distances(points.rows());
  for_each_item(points.rows(), points.cols() + 8, team, [&](Index i) {
    distances[i] = std::sqrt(squared_distance(points[i], center, points.cols())) / unit;
  });
  return distances;
}

double total_cost(const std::vector<double>& weights, const std::vector<double>& costs,
                  Team& team) {
  return sum_terms(length(costs), 2, team, [&](Index i) { return weights[i] * costs[i]; });
}

double norm(const std::vector<double>& a) { return std::sqrt(dot(a, a)); }

// Lengths are in radii from the centre, and costs in shares of the cluster's.
struct Surrogate {
  double stiffness = 0;       // of all parabolas together
  std::vector<double> force;  // their pull on the centre
  double slope = 0;           // of the cone
  Index apex = 0;             // the row at its tip
};

struct Step {
  std::vector<double> offset;
  double gain;  // the rate at which the cost starts to fall, at least
  bool lands;   // on the apex
};

// The slope at a distance of 0 is read just beside it.
void lift_zeros(std::vector<double>& distances) {
  double least = 1;
  for (const double distance : distances) least = distance > 0 ? std::min(least, distance) : least;
  for (double& distance : distances)
    distance = std::max(distance > 0 ? distance : least * 1e-6, 1e-100);
}

Surrogate surrogate_at(const Loss& loss, const Matrix& points, const std::vector<double>& weights,
                       const double* center, std::vector<double> distances,
                       std::vector<double> costs, const Location& location, Team& team) {
  const Index d = points.cols();
  Surrogate model;
  model.apex = std::min_element(distances.begin(), distances.end()) - distances.begin();
  if (distances[model.apex] < 1e-100) {
    lift_zeros(distances);
    costs = loss.costs(distances, location.radius, team);
  }
  const double apex_cost = costs[model.apex];
  const std::vector<double> growths = loss.growths(distances, std::move(costs), location.radius);
  // The ratio of the two is 1 on a cone, and 2 on a parabola.
  const bool pointed = growths[model.apex] < 1.5 * apex_cost;
  // The force, and then the slope and the stiffness.
  model.force = tally(points.rows(), d + 2, d + 16, team, [&](Index i, double* sums) {
    const double slope = weights[i] * growths[i] / location.cost / distances[i];
    if (pointed && distances[i] == distances[model.apex] &&
        std::equal(points[i], points[i + 1], points[model.apex])) {
      sums[d] += slope;
    } else {
      sums[d + 1] += slope / distances[i];
      add_difference(sums, points[i], center, slope / distances[i], d);
    }
  });
  model.slope = model.force[d];
  model.stiffness = model.force[d + 1];
  model.force.resize(d);
  for (double& force : model.force) force /= location.radius;
  return model;
}

// `apex` is the offset of the cone's tip.
Step least_point(const Surrogate& model, const std::vector<double>& apex) {
  const Index d = length(apex);
  Step step{std::vector<double>(d), 0, false};
  if (model.slope == 0) {
    if (model.stiffness > 0)
      add_row(step.offset.data(), model.force.data(), 1 / model.stiffness, d);
    step.gain = dot(model.force, step.offset);
    return step;
  }
  std::vector<double> pull = model.force;  // on a centre at the apex
  add_row(pull.data(), apex.data(), -model.stiffness, d);
  step.lands = norm(pull) <= model.slope;
  const double escape = step.lands ? 0 : (norm(pull) - model.slope) / model.stiffness;
  step.offset = apex;
  if (!step.lands) add_row(step.offset.data(), pull.data(), escape / norm(pull), d);
  step.gain = dot(model.force, step.offset) + model.slope * (norm(apex) - escape);
  return step;
}

// The minimum of the parabola through the two costs, with the known slope at the first.
double better_stride(double stride, double gain, double cost_ratio) {
  const double bend = cost_ratio - 1 + gain * stride;
  const double factor = bend > 0 ? std::clamp(gain * stride / (2 * bend), 0.125, 4.0) : 4.0;
  return std::abs(factor - 1) < 0.1 ? stride : stride * factor;
}

}  // namespace

void relocate(const Loss& loss, const Matrix& points, const std::vector<double>& weights,
              double* center, Location& location, Team& team) {
  const Index d = points.cols();
  std::vector<double> distances = distances_to(points, center, 1, team);
  const double radius = *std::max_element(distances.begin(), distances.end());
  location = {radius, 0, location.stride, true};
  if (radius == 0) return;
  for_each_item(points.rows(), 4, team, [&](Index i) { distances[i] /= radius; });
  std::vector<double> costs = loss.costs(distances, radius, team);
  location.cost = total_cost(weights, costs, team);
  if (location.cost == 0) return;

  const Surrogate model = surrogate_at(loss, points, weights, center, std::move(distances),
                                       std::move(costs), location, team);
  std::vector<double> apex(d);
  add_difference(apex.data(), points[model.apex], center, 1 / radius, d);
  const Step step = least_point(model, apex);

  double stride = step.lands || step.gain * location.stride <= kLeastGain ? 1 : location.stride;
  const auto exact = [&] { return step.lands && stride == 1 && norm(apex) > 0; };
  while (exact() || (step.gain > kLeastGain && step.gain * stride > kLeastGain)) {
    std::vector<double> trial(center, center + d);
    add_row(trial.data(), step.offset.data(), stride * radius, d);
    if (exact()) std::copy_n(points[model.apex], d, trial.begin());
    const double cost = total_cost(
        weights, loss.costs(distances_to(points, trial.data(), radius, team), radius, team), team);
    const double better = better_stride(stride, step.gain, cost / location.cost);
    if (cost < location.cost) {
      std::copy(trial.begin(), trial.end(), center);
      location.stride = better;
      location.settled = false;
      return;
    }
    stride = std::min(stride / 2, better);
  }
  location.stride = 1;
}

}  // namespace swiftmeans
