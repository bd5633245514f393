// One block's pass under Yinyang bounds (Ding et al. 2015); with one group they are Hamerly's.
// A branch-free sweep marks the (row, group) pairs that may hold a better centre, and the tiles
// take each group's rows as a list.
constexpr Index kWords = kBlockRows / 64;
constexpr float kUp = 1 + 0x1p-22F;  // outweighs the rounding of the operations before it

template <Cost Rule, Layout Rows>
class BlockScreen {
 public:
  BlockScreen(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
              const ScreenScratch& scratch)
      : rows_(rows),
        centers_(centers),
        bounds_(bounds),
        marks_(scratch.marks),
        columns_(scratch.tile),
        keys_(centers, Rule) {}

  [[gnu::noinline]] Index run(Finding* findings) {
    loosen_upper();
    std::uint64_t any[kWords] = {};
    for (Index g = 0; g < centers_.groups; ++g) loosen_lower(g, any);
    const Index count = list_rows(any, rows_.count, listed_);
    if (count == 0) return 0;
    if (rows_.starts != nullptr) return scan_sparse(count, findings);
    if (centers_.groups == 1) return scan_only_group(count, findings);
    return scan_groups(count, findings);
  }

 private:
  static constexpr bool kHartigan = Rule != Cost::kPlain;

  // The best key over the groups scanned so far; `rival` is the best of the other groups.
  struct Leaders {
    int first[kBlockRows];
    int second_in_group[kBlockRows];
    int rival[kBlockRows];
    int group[kBlockRows];
  };

  struct Outcome {
    TwoBest best;
    Ints second_in_group;
    Ints group;
    Floats norms;
  };

  // Also sets each row's reach: the square of what another centre's lower bound must exceed.
  void loosen_upper() {
    const BlockBounds bounds = bounds_;
    const ScreenCenters centers = centers_;
    if constexpr (Rule == Cost::kWeightedHartigan) {
      std::fill(std::copy_n(rows_.weights, rows_.count, weights_),
                weights_ + round_up(rows_.count, kLanes), 0.0F);
    }
    for (Index row = 0, count = rows_.count; row < count; row += kLanes) {
      const Floats shift = look_up(centers.shifts, centers.k, bounds.slots + row);
      const Floats upper = (load<Floats>(bounds.upper + row) + shift) * kUp;
      store(bounds.upper + row, upper);
      Floats reach = (upper + centers.margin) * (upper + centers.margin) * kUp;
      if constexpr (kHartigan) {
        Floats share = look_up(centers.inverse_mass, centers.k, bounds.slots + row);
        if constexpr (Rule == Cost::kWeightedHartigan) share *= load<Floats>(weights_ + row);
        const Floats stay = 1.0F - share;
        store(stay_ + row, stay > kLeastStay ? stay : splat<Floats>(kLeastStay));
        reach = stay > kLeastStay ? reach * (1 + keys_.error()) / stay : splat<Floats>(HUGE_VALF);
      }
      store(reach_ + row, reach);
    }
  }

  void loosen_lower(Index g, std::uint64_t* any) {
    float* lowers = bounds_.lower + g * bounds_.stride;
    const auto ratio = splat<Floats>(centers_.group_ratios[g]);
    const auto shift = splat<Floats>(-centers_.group_shifts[g]);
    for (Index first = 0, count = rows_.count; first < count; first += 64) {
      const Index size = lesser<Index>(64, count - first);
      std::uint64_t clear = 0;
#pragma GCC unroll 2
      for (Index r = 0; r < size; r += kLanes) {
        const Floats lower =
            at_least_zero(multiply_add(load<Floats>(lowers + first + r), ratio, shift));
        store(lowers + first + r, lower);
        clear |= std::uint64_t{bits(lower * lower > load<Floats>(reach_ + first + r))} << r;
      }
      const std::uint64_t marked = ~clear & (~std::uint64_t{0} >> (64 - size));
      marks_[g * kWords + first / 64] = marked;
      any[first / 64] |= marked;
    }
  }

  // Where the rows are in the float copy.
  [[gnu::always_inline]] RowLanes stored(RowLanes lanes, int* room) const {
    if (rows_.index == nullptr) return lanes;
    store(room, lanes.read<Ints>(rows_.index));
    return RowLanes::scattered(room);
  }

  [[gnu::always_inline]] void locate(RowLanes at, const float** rows) const {
#pragma GCC unroll 16
    for (Index r = 0; r < kLanes; ++r) rows[r] = values_ + at[r] * rows_.d;
  }

  // Starts to fetch short rows that come later. Where the list has no gaps, so have the rows.
  [[gnu::always_inline]] void look_ahead(RowLanes at, const int* list, Index remaining) {
    if (at.consecutive()) {
      const float* ahead = values_ + at[0] * rows_.d + 1024;
      for (Index j = 0; j < rows_.d * kLanes; j += 16) __builtin_prefetch(ahead + j);
      return;
    }
    if (remaining <= kLanes || (rows_.d < 8 && centers_.groups > 1)) return;
    int room[kLanes];
    const RowLanes next = stored(RowLanes::scattered(list + kLanes), room);
    for (Index r = 0; r < kLanes; ++r) {
      const float* row = values_ + next[r] * rows_.d;
      for (Index j = 0; j < rows_.d; j += 16) __builtin_prefetch(row + j);
      if (rows_.d > 4) __builtin_prefetch(row + rows_.d - 1);
    }
  }

  [[gnu::always_inline]] Tile load_tile(RowLanes lanes, Index remaining, Index first_slot) {
    int room[kLanes];
    if constexpr (Rows == Layout::kAlongLanes)
      locate(stored(RowLanes(lanes.list() + (remaining > kLanes ? kLanes : 0)), room), next_rows_);
    const RowLanes at = stored(lanes, room);
    if constexpr (Rows == Layout::kAlongLanes) {
      locate(at, tile_rows_);
    } else {
      look_ahead(at, lanes.list(), remaining);
      const float* rows[kLanes];
      locate(at, rows);
      transpose_rows(rows, rows_.d, columns_);
    }
    Tile tile{columns_,
              tile_rows_,
              next_rows_,
              rows_.d,
              at.read<Floats>(norms_) * (1 - centers_.rounding) - kTiny,
              {},
              splat<Floats>(1.0F),
              {}};
    if constexpr (kHartigan) {
      tile.stay = lanes.read<Floats>(stay_);
      tile.places = lanes.read<Ints>(bounds_.slots) - static_cast<int>(first_slot);
    }
    if constexpr (Rule == Cost::kWeightedHartigan) tile.weights = lanes.read<Floats>(weights_);
    return tile;
  }

  Index scan_only_group(Index count, Finding* findings) {
    Finding* end = findings;
    for (Index i = 0; i < count; i += kLanes) {
      const RowLanes lanes(listed_ + i);
      const Tile tile = load_tile(lanes, count - i, 0);
      const TwoBest best = two_best<Rule, Rows>(tile, centers_, 0, centers_.k);
      end = record(lanes, count - i, {best, best.second, Ints{}, tile.norms}, end);
    }
    return end - findings;
  }

  [[gnu::noinline]] Index scan_sparse(Index count, Finding* findings) {
    SparseScan scan(rows_, centers_, columns_);
    Finding* end = findings;
    for (Index i = 0; i < count; ++i) {
      const int row = listed_[i];
      const int own = bounds_.slots[row];
      const SparseBest best = scan.run<kHartigan>(
          rows_.index != nullptr ? rows_.index[row] : rows_.first + row, own,
          Rule == Cost::kWeightedHartigan ? weights_[row] : 1, kHartigan ? stay_[row] : 1);
      const bool sure = best.reach + centers_.sure_margin < best.rival;
      bounds_.upper[row] = sure ? best.upper : HUGE_VALF;
      bounds_.lower[row] = lesser(sure ? best.rival : best.floor, 1e15F);
      if (sure) bounds_.slots[row] = best.slot;
      if (!sure || best.slot != own) *end++ = {row, own, best.reach, !sure};
    }
    return end - findings;
  }

  Index scan_groups(Index count, Finding* findings) {
    const auto group_size = static_cast<unsigned>(centers_.group_size);
    for (Index i = 0; i < count; ++i) {
      const auto row = static_cast<unsigned>(listed_[i]);
      marks_[bounds_.slots[row] / group_size * kWords + row / 64] |= std::uint64_t{1} << (row % 64);
    }
    for (int* keys : {leaders_.first, leaders_.second_in_group, leaders_.rival, leaders_.group}) {
      for (Index row = 0; row < rows_.count; row += kLanes) store(keys + row, splat<Ints>(kNoKey));
    }
    for (Index g = 0; g < centers_.groups; ++g) scan_group(g);
    Finding* end = findings;
    for (Index i = 0; i < count; i += kLanes) {
      const RowLanes lanes(listed_ + i);
      end = record(lanes, count - i, outcome_of(lanes), end);
    }
    return end - findings;
  }

  void scan_group(Index g) {
    int list[kBlockRows + kLanes];
    const Index count = list_rows(marks_ + g * kWords, rows_.count, list);
    const Index first = g * centers_.group_size;
    const Index last = lesser(centers_.k, first + centers_.group_size);
    for (Index i = 0; i < count; i += kLanes) {
      const RowLanes lanes(list + i);
      const TwoBest best =
          two_best<Rule, Rows>(load_tile(lanes, count - i, first), centers_, first, last);
      lanes.write(bounds_.lower + g * bounds_.stride, keys_.floor(best.first));
      if (lanes.consecutive()) {
        challenge(lanes[0], best.first, best.second, splat<Ints>(static_cast<int>(g)));
        continue;
      }
      for (Index r = 0, size = lesser<Index>(kLanes, count - i); r < size; ++r)
        challenge<int>(lanes[r], best.first[r], best.second[r], static_cast<int>(g));
    }
  }

  // For one row, or for a vector of them from `row` on. Masks stand in for branches, which would
  // never predict.
  template <class T>
  [[gnu::always_inline]] void challenge(Index row, T key, T second, T group) {
    const auto first = load<T>(leaders_.first + row);
    T wins = key < first;
    if constexpr (std::is_same_v<T, int>) wins = -wins;
    const auto take = [&](int* values, T value) {
      store(values + row, (wins & value) | (~wins & load<T>(values + row)));
    };
    store(leaders_.rival + row, lesser(load<T>(leaders_.rival + row), greater(first, key)));
    store(leaders_.first + row, lesser(first, key));
    take(leaders_.second_in_group, second);
    take(leaders_.group, group);
  }

  [[nodiscard]] Outcome outcome_of(RowLanes lanes) const {
    int room[kLanes];
    const RowLanes at = stored(lanes, room);
    const auto second_in_group = lanes.read<Ints>(leaders_.second_in_group);
    const Ints second = lesser(second_in_group, lanes.read<Ints>(leaders_.rival));
    return {{lanes.read<Ints>(leaders_.first), second},
            second_in_group,
            lanes.read<Ints>(leaders_.group),
            at.read<Floats>(norms_)};
  }

  // Stores one tile's labels and bounds.
  [[gnu::always_inline]] Finding* record(RowLanes lanes, Index remaining, const Outcome& outcome,
                                         Finding* out) {
    const Floats stay = kHartigan ? lanes.read<Floats>(stay_) : splat<Floats>(1.0F);
    const Ints old_slots = lanes.read<Ints>(bounds_.slots);
    const Floats reach = keys_.reach(outcome.best.first, outcome.norms, stay);
    const Ints sure = reach + centers_.sure_margin < keys_.floor(outcome.best.second);
    const Floats upper = kHartigan ? reach * root(stay) * kUp : reach;
    const Floats lower = keys_.floor(sure ? outcome.second_in_group : outcome.best.first);
    const Ints slots = outcome.group * static_cast<int>(centers_.group_size) +
                       (outcome.best.first & centers_.place_mask);
    lanes.write(bounds_.upper, sure ? upper : splat<Floats>(HUGE_VALF));
    if (centers_.groups == 1) {
      lanes.write(bounds_.lower, lower);
    } else {
      int room[kLanes];
      store(room, outcome.group * static_cast<int>(bounds_.stride) + lanes.numbers());
      RowLanes::scattered(room).write(bounds_.lower, lower);
    }
    const unsigned real = (1U << lesser<Index>(kLanes, remaining)) - 1;
    const Ints new_slots = sure ? slots : old_slots;
    if (!centers_.list_changes) lanes.write(bounds_.slots, new_slots);
    const Ints found = centers_.list_changes ? ~sure | (slots != old_slots) : ~sure;
    for (unsigned left = bits(found) & real; left != 0; left &= left - 1) {
      const int r = __builtin_ctz(left);
      *out++ = {static_cast<int>(lanes[r]), old_slots[r], reach[r], sure[r] == 0};
      bounds_.slots[lanes[r]] = new_slots[r];
    }
    return out;
  }

  const FloatRows rows_;
  const ScreenCenters centers_;
  const BlockBounds bounds_;
  const Index first_stored_ = rows_.index != nullptr ? 0 : rows_.first;
  const float* values_ = rows_.values + (rows_.starts != nullptr ? 0 : first_stored_ * rows_.d);
  const float* norms_ = rows_.norms + first_stored_;
  std::uint64_t* marks_;
  float* columns_;
  KeyReader keys_;

  const float* tile_rows_[kLanes];
  const float* next_rows_[kLanes];
  float reach_[kBlockRows];
  float stay_[kBlockRows];
  float weights_[kBlockRows];
  int listed_[kBlockRows + kLanes];
  Leaders leaders_;
};

template <Cost Rule>
Index screen_by(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
                const ScreenScratch& scratch, Finding* findings) {
  if (is_long(rows.d))
    return BlockScreen<Rule, Layout::kAlongLanes>(rows, centers, bounds, scratch).run(findings);
  return BlockScreen<Rule, Layout::kAcrossLanes>(rows, centers, bounds, scratch).run(findings);
}

inline Index screen(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
                    const ScreenScratch& scratch, Finding* findings) {
  const auto hartigan =
      rows.weights != nullptr ? screen_by<Cost::kWeightedHartigan> : screen_by<Cost::kHartigan>;
  const auto variant = centers.inverse_mass != nullptr ? hartigan : screen_by<Cost::kPlain>;
  return variant(rows, centers, bounds, scratch, findings);
}
