#include "assign/center_panels.h"

namespace swiftmeans {
namespace {

constexpr double kFloatUnit = 0x1p-24;

// Splits labels[0, count) in two along their widest direction, until the parts are single groups.
void arrange(const Matrix& centers, RowMath math, int* labels, Index count, Index group_size) {
  if (count <= group_size) return;
  const auto distance = [&](int a, int b) {
    return std::min(math.distance2(centers[a], centers[b], centers.cols()), 1e300);
  };
  std::vector<std::pair<double, int>> keyed(count);
  const auto farthest_from = [&](int from) {
    for (Index i = 0; i < count; ++i) keyed[i] = {distance(from, labels[i]), labels[i]};
    return std::max_element(keyed.begin(), keyed.end())->second;
  };
  const int other_end = farthest_from(farthest_from(labels[0]));
  for (auto& [key, label] : keyed) key -= distance(other_end, label);
  std::sort(keyed.begin(), keyed.end());
  for (Index i = 0; i < count; ++i) labels[i] = keyed[i].second;
  const Index half = ceil_div(count, group_size) / 2 * group_size;
  arrange(centers, math, labels, half, group_size);
  arrange(centers, math, labels + half, count - half, group_size);
}

// In units of 2^-24, a squared distance errs by at most
//   on_norms * (|row|^2 + |centre|^2) + on_products * 2 |row| |centre|.
struct Rounding {
  double on_norms;
  double on_products;
};

// An addition costs 2 where the sum holds the norms, and 1 where it holds only products. Rounding
// both points and their norms, and R's own sum of doubles, take the rest. The scan of sparse rows
// bounds its products itself.
Rounding rounding_of(const Points& points, bool along) {
  const auto d = static_cast<double>(points.d());
  const double rest = 12 + 2 * kEpsilon * d / kFloatUnit;
  if (points.sparse()) return {rest, 0};
  if (along) return {rest, 9 + (d + kMaxLanes) / static_cast<double>(points.kernels().lanes)};
  if (is_long(points.d())) return {rest + 4 + 2 * d / kSumLength, kSumLength};
  return {rest + 4 + 2 * d, 0};
}

}  // namespace

CenterPanels::CenterPanels(const Points& points, const Matrix& centers, Index group_size)
    : points_(&points),
      group_size_(group_size),
      label_in_(sequence(0, centers.rows())),
      slot_of_(centers.rows()),
      previous_(centers),
      table_(points.kernels(), k(), points.sparse() ? 0 : points.d()),
      sparse_(points.sparse() ? k() : 0, points.d()),
      width_(points.sparse() ? round_up(k(), kMaxLanes) : kPanelWidth),
      along_(is_long(points.d()) && !points.sparse() && points.floats() != nullptr),
      panels_(round_up(k(), width_) * round_up(points.d(), along_ ? kMaxLanes : 1), 0.0F),
      exact_norms_(k()),
      norms_(k() + kMaxLanes, kFarAway),
      shifts_(norms_.size()),
      inverse_mass_(norms_.size()),
      joins_(norms_.size(), 1),
      places_(norms_.size()),
      group_shifts_(ceil_div(k(), group_size)),
      group_ratios_(group_shifts_.size()) {
  arrange(centers, RowMath(points.kernels()), label_in_.data(), k(), group_size);
  for (Index slot = 1; slot < length(places_); ++slot) {
    places_[slot] = places_[slot - 1] + 1 == group_size ? 0 : places_[slot - 1] + 1;
  }
  while (place_mask_ + 1 < std::min(group_size, round_up(k(), 4))) place_mask_ += place_mask_ + 1;
  for (int slot = 0; slot < k(); ++slot) {
    slot_of_[label_in_[slot]] = slot;
    place(slot);
  }
  bound_rounding();
}

// A cost's root is the distance times 1 / sqrt(1 + weight / mass). When a cluster loses mass that
// factor shrinks, and most for the heaviest row.
void CenterPanels::update(const Matrix& centers, const double* masses, double heaviest,
                          Team& team) {
  // Whole panels of both kinds, so that threads share no cache line.
  const Index run = points_->sparse() ? kMaxLanes : std::lcm(kPanelWidth, kTableWidth);
  team.run_blocks(k(), run, 4 * centers.cols(), [&](Index first, Index last) {
    for (Index slot = first; slot < last; ++slot) follow(slot, centers[label_in_[slot]]);
  });
  bound_rounding();
  hartigan_ = masses != nullptr;
  for (Index g = 0; g < groups(); ++g) {
    float largest_shift = 0;
    double least_ratio = 1;
    for (Index slot = g * group_size_; slot < std::min(k(), (g + 1) * group_size_); ++slot) {
      const int label = label_in_[slot];
      largest_shift = std::max(largest_shift, shifts_[slot]);
      const auto inverse = static_cast<float>(hartigan_ ? std::min(1 / masses[label], 1e35) : 0);
      if (inverse > inverse_mass_[slot]) {
        least_ratio =
            std::min(least_ratio, (1 + heaviest * inverse_mass_[slot]) / (1 + heaviest * inverse));
      }
      inverse_mass_[slot] = inverse;
      joins_[slot] = 1 / (1 + inverse);
    }
    group_shifts_[g] = largest_shift;
    group_ratios_[g] = static_cast<float>(std::sqrt(least_ratio) * (1 - 6 * kFloatUnit));
  }
}

ScreenCenters CenterPanels::view(double margin) const {
  const float lead = float_above(margin * points_->zoom());
  return {panels_.data(),
          norms_.data(),
          shifts_.data(),
          hartigan_ ? inverse_mass_.data() : nullptr,
          joins_.data(),
          places_.data(),
          group_shifts_.data(),
          group_ratios_.data(),
          k(),
          group_size_,
          groups(),
          place_mask_,
          rounding_,
          row_slack_,
          fixed_slack_,
          relative_slack_,
          lead,
          lead};
}

void CenterPanels::follow(Index slot, const double* center) {
  const Index d = points_->d();
  double* previous = previous_[label_in_[slot]];
  shifts_[slot] = 0;
  if (std::equal(center, center + d, previous)) return;
  const double shift = std::sqrt(RowMath(points_->kernels()).distance2(center, previous, d));
  shifts_[slot] = float_above(shift * points_->zoom());
  std::copy_n(center, d, previous);
  place(slot);
}

void CenterPanels::place(Index slot) {
  const double* center = previous_[label_in_[slot]];
  points_->sparse() ? sparse_.set(slot, center) : table_.set(slot, center);
  const Index d = points_->d();
  const Index lane = points_->sparse() ? slot : slot % kPanelWidth;
  const double* origin = points_->origin();
  const double zoom = points_->zoom();
  const double norm = RowMath(points_->kernels()).distance2(center, origin, d) * zoom * zoom;
  exact_norms_[slot] = norm;
  const Index stride = along_ ? round_up(d, kMaxLanes) : d;
  float* panel = panels_.data() + (slot - lane) * stride + lane * (along_ ? kMaxLanes : 1);
  const auto value = [&](Index j) {
    return norm < kFarAway ? static_cast<float>((origin[j] - center[j]) * (2 * zoom)) : 0.0F;
  };
  if (along_) {
    for (Index first = 0; first < d; first += kMaxLanes, panel += kPanelWidth * kMaxLanes) {
      for (Index j = first; j < std::min(d, first + kMaxLanes); ++j) panel[j - first] = value(j);
    }
  } else {
    for (Index j = 0, width = width_; j < d; ++j) panel[j * width] = value(j);
  }
}

// For any t, 2 |row| |centre| <= t |row|^2 + |centre|^2 / t. Centres of long rows are often far
// shorter than the rows, and a small t then makes the bound as much tighter. Beside a long centre,
// |centre|^2 <= 2 |row|^2 + 2 D is the better bound on its norm.
void CenterPanels::bound_rounding() {
  const Rounding units = rounding_of(*points_, along_);
  const double longest = *std::max_element(exact_norms_.begin(), exact_norms_.end());
  const double typical = points_->typical_norm();
  const bool all_short = longest < 2 * typical;
  const double t = all_short ? std::clamp(std::sqrt(longest / typical), 0.05, 1.0) : 1;
  const double on_row = (units.on_norms + units.on_products * t) * kFloatUnit;
  const double on_center = (units.on_norms + units.on_products / t) * kFloatUnit;
  rounding_ = static_cast<float>(on_row);
  row_slack_ = static_cast<float>((all_short ? 2.1 : 7) * on_row);
  fixed_slack_ = static_cast<float>(all_short ? 2.1 * on_center * longest : 0);
  relative_slack_ = static_cast<float>(all_short ? 0 : 5 * on_center);
  for (Index slot = 0; slot < k(); ++slot) {
    const double norm = exact_norms_[slot];
    norms_[slot] = norm < kFarAway ? static_cast<float>(norm * (1 - on_center)) : kFarAway / 4;
  }
}

}  // namespace swiftmeans
