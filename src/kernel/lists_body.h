// Lists of a block's rows, and vectors of the values that belong to kLanes of them.

// Lists the rows that `marks` has bits for, padded to whole vectors with the last.
inline Index list_rows(const std::uint64_t* marks, Index rows, int* out) {
  int* end = out;
  for (Index first = 0; first < rows; first += 64, ++marks) {
    if (~*marks != 0) {
      end = list_bits(*marks, first, end);
      continue;
    }
    for (Index r = first; r < first + 64; r += kLanes, end += kLanes) {
      store(end, lane_numbers() + static_cast<int>(r));
    }
  }
  if (end != out) store(end, splat<Ints>(end[-1]));
  return end - out;
}

class RowLanes {
 public:
  // From a list that list_rows() made.
  explicit RowLanes(const int* rows)
      : RowLanes(rows,
                 rows[kLanes - 1] - rows[0] == kLanes - 1 && rows[kLanes - 2] < rows[kLanes - 1]) {}
  static RowLanes scattered(const int* rows) { return {rows, false}; }

  Index operator[](Index lane) const { return rows_[lane]; }
  [[nodiscard]] bool consecutive() const { return consecutive_; }
  [[nodiscard]] const int* list() const { return rows_; }
  [[nodiscard]] Ints numbers() const { return load<Ints>(rows_); }

  template <class Vector, class T>
  [[gnu::always_inline]] Vector read(const T* values) const {
    return consecutive_ ? load<Vector>(values + rows_[0])
                        : gather<Vector>(values, rows_, AllLanes{});
  }

  template <class T, class Vector>
  [[gnu::always_inline]] void write(T* values, Vector vector) const {
    if (consecutive_) {
      store(values + rows_[0], vector);
      return;
    }
#pragma GCC unroll 16
    for (Index r = 0; r < kLanes; ++r) values[rows_[r]] = vector[r];
  }

 private:
  RowLanes(const int* rows, bool consecutive) : rows_(rows), consecutive_(consecutive) {}

  const int* rows_;
  bool consecutive_;
};

// table[at[lane]]. A short table, padded to whole vectors, is quicker to search in registers.
inline Floats look_up(const float* table, Index size, const int* at) {
  if (size > kLanes * (kLanes - 4) / 2) return gather<Floats>(table, at, AllLanes{});
  const auto places = load<Ints>(at);
  Floats found = permute(load<Floats>(table), places);
  for (int first = kLanes; first < size; first += kLanes) {
    found = places >= first ? permute(load<Floats>(table + first), places) : found;
  }
  return found;
}
