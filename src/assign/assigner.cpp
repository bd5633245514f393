#include "assign/assigner.h"

namespace swiftmeans {
namespace {

constexpr Index kMostBounds = (Index{480} << 20) / sizeof(float);

}  // namespace

// A group's bound pays when the products that it can save outweigh its upkeep. Groups change no
// label, so this rule is only a matter of speed.
Index group_size_for(const Rows& rows, Index k) {
  const Index n = rows.n();
  const Index d = rows.d();
  const Index by_cost = std::min<Index>(ceil_div(1500, d + 2), 96);
  const Index by_memory = ceil_div(k, std::max<Index>(1, kMostBounds / round_up(n, kBlockRows)));
  const bool cheap_to_scan = rows.sparse() || k * std::max<Index>(d + 2, 16) <= 4000;
  return cheap_to_scan ? one_group(k) : round_up(std::max(by_cost, by_memory), kPanelWidth);
}

std::vector<int> nearest_labels(const Rows& rows, const Matrix& centers, Team& team) {
  Assigner assigner(rows, centers, one_group(centers.rows()));
  assigner.start(team);
  return assigner.labels(team);
}

Assigner::Assigner(const Rows& rows, const Matrix& centers, Index group_size)
    : rows_(&rows),
      panels_(rows.points(), centers, group_size),
      stride_(std::min(kBlockRows, round_up(rows.n(), kMaxLanes))),
      slots_(ceil_div(rows.n(), kBlockRows) * stride_),
      upper_(ceil_div(rows.n(), kBlockRows) * stride_),
      lower_(ceil_div(rows.n(), kBlockRows) * stride_ * panels_.groups()),
      block_moves_(ceil_div(rows.n(), kBlockRows)) {}

void Assigner::start(Team& team) {
  labelled_ = false;
  pass(Job::kStart, 0, team);
}

void Assigner::adopt(const int* labels, Team& team) {
  team.run_blocks(rows_->n(), kBlockRows, 2, [&](Index first, Index last) {
    if (!labelled_) clear_block(first / kBlockRows);
    for (Index row = first; row < last; ++row) {
      if (!labelled_) slots_[row] = panels_.slot_of(labels[row]);
      if (label(row) != labels[row]) set_label(row, labels[row]);
    }
  });
  labelled_ = true;
}

void Assigner::set_label(Index row, int label) {
  forget(row, slots_[row]);
  slots_[row] = panels_.slot_of(label);
}

Index Assigner::follow(const Matrix& centers, double margin, Team& team) {
  panels_.update(centers, nullptr, 1, team);
  return pass(Job::kFollow, margin, team);
}

void Assigner::follow_gains(const Partition& partition, Team& team) {
  panels_.update(partition.centers(), partition.masses().data(), rows_->heaviest(), team);
  partition_ = &partition;
  pass(Job::kFollow, 0, team);
  partition_ = nullptr;
}

void Assigner::refresh(const Matrix& centers, double margin, Team& team) {
  panels_.update(centers, nullptr, 1, team);
  pass(Job::kRefresh, margin, team);
}

void Assigner::leads(double* out) const {
  const double unzoom = 1 / rows_->points().zoom();
  for (Index first = 0; first < rows_->n(); first += kBlockRows) {
    const float* lowers = lower_.data() + lower_at(first, 0);
    for (Index r = 0; r < std::min(kBlockRows, rows_->n() - first); ++r) {
      float lower = lowers[r];
      for (Index g = 1; g < panels_.groups(); ++g) lower = std::min(lower, lowers[g * stride_ + r]);
      out[first + r] = (static_cast<double>(lower) - upper_[first + r]) * unzoom;
    }
  }
}

std::vector<int> Assigner::labels(Team& team) const {
  return map_items(rows_->n(), 1, team, [this](Index row) { return label(row); });
}

Index Assigner::pass(Job job, double margin, Team& team) {
  if (length(scratch_) < team.size()) scratch_.resize(team.size());
  margin_ = margin;
  ScreenCenters centers = panels_.view(margin);
  if (job == Job::kRefresh) centers.sure_margin = 0;
  centers.list_changes = job == Job::kFollow;
  const Index blocks = ceil_div(rows_->n(), kBlockRows);
  const Index work = rows_->n() * (8 + panels_.k() * (rows_->points().width() + 4) / 32);
  team.run(blocks, work,
           [&](Index block, Index worker) { screen_block(block, centers, job, scratch_[worker]); });
  labelled_ = true;

  moves_ = joined(block_moves_, team);
  Index ties = 0;
  for (Scratch& scratch : scratch_) ties += std::exchange(scratch.ties, 0);
  return ties;
}

void Assigner::clear_block(Index block) {
  std::fill_n(slots_.data() + block * stride_, stride_, 0);
  std::fill_n(upper_.data() + block * stride_, stride_, HUGE_VALF);
  std::fill_n(lower_.data() + lower_at(block * kBlockRows, 0), stride_ * panels_.groups(), 0.0F);
}

void Assigner::screen_block(Index block, const ScreenCenters& centers, Job job, Scratch& scratch) {
  if (!labelled_) clear_block(block);
  const Index first = block * kBlockRows;
  const BlockBounds bounds{slots_.data() + first, upper_.data() + first,
                           lower_.data() + lower_at(first, 0), stride_};
  if (scratch.marks.empty()) {
    scratch.marks.resize(panels_.groups() * kBlockRows / 64);
    scratch.tile = Buffer<float>(rows_->sparse() ? 2 * round_up(panels_.k(), kMaxLanes)
                                                 : round_up(rows_->d(), 4) * kMaxLanes);
  }
  Finding findings[kBlockRows];
  const Index count = rows_->kernels().screen(
      rows_->block(first, std::min(rows_->n(), first + kBlockRows)), centers, bounds,
      {scratch.marks.data(), scratch.tile.data()}, findings);
  Move moves[kBlockRows];
  Move* end = moves;
  for (Index i = 0; i < count && job != Job::kRefresh; ++i) {
    const Finding& finding = findings[i];
    const Index row = first + finding.row;
    if (finding.doubtful) settle(row, finding.reach + centers.margin, scratch);
    if (job == Job::kStart || slots_[row] == finding.old_slot) continue;
    *end++ = {static_cast<int>(row), panels_.label_in(finding.old_slot), label(row)};
    // Its old cluster was bounded by the cost of staying, which exceeds that of coming back.
    if (partition_ != nullptr) forget(row, finding.old_slot);
  }
  block_moves_[block].assign(moves, end);
}

// The lowest label wins a tie. Running centres carry rounding of their own, so under Hartigan's
// rule the other clusters also tie when that is all that parts them.
Index Assigner::cheapest(Index own, Scratch& scratch) const {
  const Kernels& kernels = rows_->kernels();
  const double* costs = scratch.costs.data();
  const auto rank = [&](Index slot, bool rough) {
    return std::pair(rough ? coarse(costs[slot]) : costs[slot], panels_.label_in(slot));
  };
  scratch.close.resize(panels_.group_size());
  Index best = own;
  for (const Span& span : scratch.spans) {
    const Index size = span.last - span.first;
    const double least = kernels.minimum(costs + span.first, size);
    const double limit = std::min(costs[own], least * (1 + 0x1p-34));
    const Index count =
        kernels.list_within(costs + span.first, nullptr, size, limit, scratch.close.data());
    for (Index i = 0; i < count; ++i) {
      const Index slot = span.first + scratch.close[i];
      const bool rough = partition_ != nullptr && best != own && slot != own;
      if (rank(slot, rough) < rank(best, rough)) best = slot;
    }
  }
  return best;
}

// Scans, in double, the groups whose lower bound is within `reach`, and resets the row's bounds.
void Assigner::settle(Index row, float reach, Scratch& scratch) {
  if (partition_ != nullptr && partition_->anchors(row, label(row))) return;
  const Index size = panels_.group_size();
  const Index own = slots_[row];
  scratch.spans.clear();
  for (Index g = 0, first = 0; g < panels_.groups(); ++g, first += size) {
    const Span span{g, first, std::min(panels_.k(), first + size)};
    const bool is_own = span.first <= own && own < span.last;
    if (is_own || !(lower_[lower_at(row, g)] > reach)) scratch.spans.push_back(span);
  }
  const double own_distance = exact_costs(row, scratch);
  double* costs = scratch.costs.data();

  const Index best = cheapest(own, scratch);
  const double upper = std::sqrt(best == own ? own_distance : costs[best]);
  costs[best] = kInfinity;
  const double zoom = rows_->points().zoom();
  double runner_up = kInfinity;
  for (const Span& span : scratch.spans) {
    const double lower =
        std::sqrt(rows_->kernels().minimum(costs + span.first, span.last - span.first));
    lower_[lower_at(row, span.group)] = float_below(lower * zoom);
    runner_up = std::min(runner_up, lower);
  }
  slots_[row] = static_cast<int>(best);
  upper_[row] = float_above(upper * zoom);
  const double rounding = upper * kEpsilon * static_cast<double>(rows_->d() + 4);
  if (margin_ > 0 && runner_up <= upper + margin_ + rounding) ++scratch.ties;
}

void Assigner::exact_distances(Index row, Scratch& scratch) const {
  scratch.costs.resize(panels_.table().padded() + kTableWidth);
  if (rows_->sparse()) {
    panels_.sparse().distances(rows_->entries(row), scratch.costs.data());
    if (partition_ == nullptr)
      panels_.sparse().order_ties(rows_->entries(row), scratch.costs.data());
    return;
  }
  scratch.row.resize(rows_->d());
  rows_->read(row, scratch.row.data());
  for (const Span& span : scratch.spans)
    panels_.table().distances(scratch.row.data(), span.first, span.last, scratch.costs.data());
}

// Fills the costs of the scratch's spans, and returns the squared distance to the row's own centre.
double Assigner::exact_costs(Index row, Scratch& scratch) const {
  exact_distances(row, scratch);
  double* costs = scratch.costs.data();
  const double own_distance = costs[slots_[row]];
  if (partition_ == nullptr) return own_distance;
  const double weight = rows_->weight(row);
  for (const Span& span : scratch.spans) {
    for (Index slot = span.first; slot < span.last; ++slot) {
      costs[slot] *= partition_->join_factor(panels_.label_in(slot), weight);
    }
  }
  costs[slots_[row]] = own_distance * partition_->stay_factor(label(row), weight) * kLeastGain;
  return own_distance;
}

void Assigner::forget(Index row, Index old_slot) {
  upper_[row] = HUGE_VALF;
  lower_[lower_at(row, panels_.groups() == 1 ? 0 : old_slot / panels_.group_size())] = 0;
}

}  // namespace swiftmeans
