// One block's pass under Yinyang bounds (Ding et al. 2015); with one group they are Hamerly's.
// A branch-free sweep marks the (row, group) pairs that may hold a better centre, and the tiles
// take each group's rows as a list.
constexpr Index kWords = kBlockRows / 64;
constexpr float kUp = 1 + 0x1p-22F;    // outweighs the rounding of the operations before it
constexpr float kTiny = 1e-30F;        // outweighs underflow
constexpr float kLeastStay = 0x1p-6F;  // below this, floats cannot tell a row's cost of staying

template <bool Hartigan, bool Long>
class BlockScreen {
 public:
  BlockScreen(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
              std::uint64_t* marks)
      : rows_(rows), centers_(centers), bounds_(bounds), marks_(marks) {
    const Index places = lesser(centers.group_size, round_up(centers.k, kLanes));
    place_mask_ = (1 << (32 - __builtin_clz(static_cast<unsigned>(places - 1)))) - 1;
    key_error_ = static_cast<float>(place_mask_ + 5) * 0x1p-23F + (Hartigan ? 0x1p-15F : 0.0F);
  }

  Index run(Finding* findings) {
    loosen_upper();
    std::uint64_t any[kWords] = {};
    for (Index g = 0; g < centers_.groups; ++g) loosen_lower(g, any);
    const Index count = list_rows(any, listed_);
    if (count == 0) return 0;
    if (centers_.groups == 1) return scan_only_group(count, findings);
    return scan_groups(count, findings);
  }

 private:
  [[nodiscard]] float weight(Index row) const {
    return rows_.weights != nullptr ? static_cast<float>(rows_.weights[row]) : 1.0F;
  }
  [[nodiscard]] Index stored_at(Index row) const {
    return rows_.index != nullptr ? rows_.index[row] : rows_.first + row;
  }

  // Also sets each row's reach: the square of what another centre's lower bound must exceed.
  void loosen_upper() {
    const BlockBounds bounds = bounds_;
    const ScreenCenters centers = centers_;
    for (Index row = 0, count = rows_.count; row < count; row += kLanes) {
      const Floats shift = gather(centers.shifts, bounds.slots + row, AllLanes{});
      const Floats upper = (load<Floats>(bounds.upper + row) + shift) * kUp;
      store(bounds.upper + row, upper);
      Floats reach = (upper + centers.margin) * (upper + centers.margin) * kUp;
      if constexpr (Hartigan) {
        Floats share = gather(centers.inverse_mass, bounds.slots + row, AllLanes{});
        if (rows_.weights != nullptr) {
          for (Index r = 0; r < kLanes; ++r) share[r] *= weight(lesser(row + r, count - 1));
        }
        const Floats stay = 1.0F - share;
        store(stay_ + row, stay > kLeastStay ? stay : splat<Floats>(kLeastStay));
        reach = stay > kLeastStay ? reach * (1 + key_error_) / stay : splat<Floats>(HUGE_VALF);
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

  static Floats at_least_zero(Floats x) {
    return bit_cast<Floats>(greater(bit_cast<Ints>(x), Ints{}));
  }

  // Pads the list to whole tiles with its last row.
  Index list_rows(const std::uint64_t* marks, int* out) const {
    int* end = out;
    for (Index word = 0; word * 64 < rows_.count; ++word)
      end = list_bits(marks[word], word * 64, end);
    if (end != out) store(end, splat<Ints>(end[-1]));
    return end - out;
  }

  void prefetch(const int* list) const {
    for (Index r = 0; r < kLanes; ++r) {
      const float* row = rows_.values + stored_at(list[r]) * rows_.d;
      __builtin_prefetch(row);
      __builtin_prefetch(row + lesser<Index>(rows_.d - 1, 16));
    }
  }

  [[gnu::always_inline]] TwoBest scan_tile(const int* list, Index remaining, Index g,
                                           Tile& tile) const {
    if (remaining > kLanes && rows_.d >= 8) prefetch(list + kLanes);
#pragma GCC unroll 16
    for (Index r = 0; r < kLanes; ++r) {
      const Index at = stored_at(list[r]);
      tile.rows[r] = rows_.values + at * rows_.d;
      tile.norms[r] = rows_.norms[at] * (1 - centers_.rounding) - kTiny;
      if constexpr (Hartigan) {
        tile.weights[r] = weight(list[r]);
        tile.stay[r] = stay_[list[r]];
        tile.slots[r] = bounds_.slots[list[r]];
      }
    }
    const Index first = g * centers_.group_size;
    const Group group{centers_, rows_.d, first, lesser(centers_.k, first + centers_.group_size),
                      place_mask_};
    return two_best<Hartigan, Long>(tile, lesser<Index>(remaining, kLanes), group);
  }

  // At most the root of the cost that a key stands for.
  [[nodiscard]] Floats floor_of(Ints key) const {
    return root(at_least_zero(bit_cast<Floats>(key)) * (1 - key_error_));
  }

  Index scan_only_group(Index count, Finding* findings) {
    Finding* end = findings;
    Tile tile;
    for (Index i = 0; i < count; i += kLanes) {
      const TwoBest best = scan_tile(listed_ + i, count - i, 0, tile);
      end = record(listed_ + i, count - i, {best, best.second, Ints{}, load<Floats>(tile.norms)},
                   end);
    }
    return end - findings;
  }

  Index scan_groups(Index count, Finding* findings) {
    const float per_slot = 1.0F / static_cast<float>(centers_.group_size);
    for (Index i = 0; i < count; ++i) {
      const Index row = listed_[i];
      const auto own =
          static_cast<Index>((static_cast<float>(bounds_.slots[row]) + 0.5F) * per_slot);
      marks_[own * kWords + row / 64] |= std::uint64_t{1} << (row % 64);
      leaders_[row] = {kNoKey, kNoKey, kNoKey, 0};
    }
    for (Index g = 0; g < centers_.groups; ++g) scan_group(g);
    Finding* end = findings;
    for (Index i = 0; i < count; i += kLanes) {
      const Outcome outcome = outcome_of(listed_ + i, AllLanes{});
      end = record(listed_ + i, count - i, outcome, end);
    }
    return end - findings;
  }

  void scan_group(Index g) {
    int list[kBlockRows + kLanes];
    const Index count = list_rows(marks_ + g * kWords, list);
    float* lowers = bounds_.lower + g * bounds_.stride;
    Tile tile;
    for (Index i = 0; i < count; i += kLanes) {
      const TwoBest best = scan_tile(list + i, count - i, g, tile);
      const Floats floors = floor_of(best.first);
      for (Index r = 0, size = lesser<Index>(kLanes, count - i); r < size; ++r) {
        lowers[list[i + r]] = floors[r];
        Leader& leader = leaders_[list[i + r]];
        const int key = best.first[r];
        const int wins = -static_cast<int>(key < leader.first);  // a mask: this never predicts
        leader.rival = lesser(leader.rival, greater(leader.first, key));
        leader.first = lesser(leader.first, key);
        leader.second_in_group ^= wins & (leader.second_in_group ^ best.second[r]);
        leader.group ^= wins & (leader.group ^ static_cast<int>(g));
      }
    }
  }

  struct Outcome {
    TwoBest best;
    Ints second_in_group;
    Ints group;
    Floats norms;
  };

  template <int... Lane>
  Outcome outcome_of(const int* list, std::integer_sequence<int, Lane...> /*lanes*/) const {
    const Ints second_in_group{leaders_[list[Lane]].second_in_group...};
    const Ints rival{leaders_[list[Lane]].rival...};
    return {{Ints{leaders_[list[Lane]].first...}, lesser(second_in_group, rival)},
            second_in_group,
            Ints{leaders_[list[Lane]].group...},
            Floats{rows_.norms[stored_at(list[Lane])]...}};
  }

  // Stores one tile's labels and bounds. The winner's squared distance D exceeds its computed
  // floor by at most 2 * rounding * (|row|^2 + |centre|^2), and |centre|^2 <= 2 |row|^2 + 2 D.
  [[gnu::always_inline]] Finding* record(const int* list, Index remaining, const Outcome& outcome,
                                         Finding* out) {
    const Floats stay = Hartigan ? gather(stay_, list, AllLanes{}) : splat<Floats>(1.0F);
    const Floats cost = at_least_zero(bit_cast<Floats>(outcome.best.first));
    const Floats slack = (outcome.norms * (7 * centers_.rounding) + 4 * kTiny) / stay;
    const Floats ceiling = (cost + slack) * (1 + 2 * key_error_ + 5 * centers_.rounding);
    const Floats reach = cost < kFarAway * 1e-9F ? root(ceiling) : splat<Floats>(HUGE_VALF);
    const Ints sure =
        (reach + centers_.sure_margin < floor_of(outcome.best.second)) & (stay > kLeastStay);
    const Floats upper = Hartigan ? root(ceiling * stay) : reach;
    const Floats lower = floor_of(sure ? outcome.second_in_group : outcome.best.first);
    const Ints slot =
        outcome.group * static_cast<int>(centers_.group_size) + (outcome.best.first & place_mask_);
    const Ints at = outcome.group * static_cast<int>(bounds_.stride) + load<Ints>(list);
    const Ints verdict = sure ? slot : splat<Ints>(-1);
    const BlockBounds bounds = bounds_;
    unsigned notable = 0;
    const Index size = lesser<Index>(kLanes, remaining);
    // Backwards, so that the last row overwrites its copies in the padding, which are half scored.
#pragma GCC unroll 16
    for (Index r = kLanes - 1; r >= 0; --r) {
      bounds.upper[list[r]] = upper[r];
      bounds.lower[at[r]] = lower[r];
      notable |= static_cast<unsigned>(verdict[r] != bounds.slots[list[r]]) << r;
    }
    for (notable &= (1U << size) - 1; notable != 0; notable &= notable - 1) {
      const int r = __builtin_ctz(notable);
      const bool doubtful = verdict[r] < 0;
      *out++ = {list[r], bounds.slots[list[r]], stay[r] > kLeastStay ? reach[r] : HUGE_VALF,
                doubtful};
      if (doubtful) {
        bounds.upper[list[r]] = HUGE_VALF;
      } else {
        bounds.slots[list[r]] = slot[r];
      }
    }
    return out;
  }

  // The best key over the groups scanned so far; `rival` is the best of the other groups.
  struct Leader {
    int first;
    int second_in_group;
    int rival;
    int group;
  };

  const FloatRows rows_;
  const ScreenCenters centers_;
  const BlockBounds bounds_;
  std::uint64_t* marks_;
  std::int32_t place_mask_;
  float key_error_;  // relative: the bits that a key gives up, and the rounding of its cost

  float reach_[kBlockRows];
  float stay_[kBlockRows];
  int listed_[kBlockRows + kLanes];
  Leader leaders_[kBlockRows];
};

template <bool Hartigan, bool Long>
Index screen_as(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
                std::uint64_t* marks, Finding* findings) {
  return BlockScreen<Hartigan, Long>(rows, centers, bounds, marks).run(findings);
}

inline Index screen(const FloatRows& rows, const ScreenCenters& centers, const BlockBounds& bounds,
                    std::uint64_t* marks, Finding* findings) {
  const bool wide = rows.d > kSumLength;
  const auto variant = centers.inverse_mass != nullptr
                           ? (wide ? screen_as<true, true> : screen_as<true, false>)
                           : (wide ? screen_as<false, true> : screen_as<false, false>);
  return variant(rows, centers, bounds, marks, findings);
}
