// Cuts a long computation into pieces, so that it can pause before any of them and resume later.
//
// It resumes by running again from its start, and skips the pieces that are done. So every piece must be
// one of two things:
//
//   work     It holds no other piece, and may change anything.
//   a list   It changes nothing but through the pieces that it holds. Which those are depends only on what
//            was settled before the list began, and stays so until its last piece.
//
// A list names the variables that carry values from one of its pieces to a later one, and a pause saves them.
// They are zeroed first, so that it saves nothing that other jobs left on the stack, and a piece must set any
// that should not start as zero.
// Where a pause falls depends on the clock alone, and so says no more about a secret than the time does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/common/attributes.h"
#include "kernels/common/lanes.h"

namespace warpside {

// For a back end that never pauses.
struct UnbrokenPieces {
  template <class Piece>
  WARPSIDE_INLINE void run(Piece piece) {
    piece();
  }

  template <class... Saved>
  WARPSIDE_INLINE auto run_with(Saved&... /*saved*/) {
    return [](auto list) { list(); };
  }

  template <class Condition, class Piece>
  WARPSIDE_INLINE void run_while(Condition condition, Piece piece) {
    while (condition()) piece();
  }

  [[nodiscard]] WARPSIDE_INLINE static bool is_paused() { return false; }
};

// Where a thread saves its variables. They hold secrets.
struct SavedState {
  std::byte* bytes = nullptr;  // aligned to 16
  size_t size = 0;
  bool resumes = false;  // whether an earlier run of the same lanes paused into it
};

// For a back end B with a clock, B::nanoseconds().
template <class B>
class TimedPieces {
 public:
  // Never pauses.
  TimedPieces() = default;

  // Pauses once the clock has reached the deadline, but not before one more piece is done.
  WARPSIDE_INLINE TimedPieces(SavedState saved, uint64_t deadline) : saved_(saved), deadline_(deadline) {
    if (saved.resumes) restore(position_, 0);
  }

  template <class Piece>
  WARPSIDE_INLINE void run(Piece piece) {
    if (!enter()) return;
    piece();
    leave();
  }

  // run_with(variables)(list) runs a list whose pieces pass values to one another in these variables.
  template <class... Saved>
  WARPSIDE_INLINE auto run_with(Saved&... saved) {
    return [&, this](auto list) {
      run([&] {
        const size_t start = end_;
        ((depth_ <= position_.open ? restore(saved, end_) : zero(saved), end_ += room_for(saved)), ...);
        list();
        size_t offset = end_ = start;
        if (is_paused_) ((save(saved, offset), offset += room_for(saved)), ...);
      });
    };
  }

  // Runs `piece` as a piece, again and again. What the condition reads may change only at the piece's end.
  template <class Condition, class Piece>
  WARPSIDE_INLINE void run_while(Condition condition, Piece piece) {
    run([&] {
      while (!is_paused_ && condition()) {
        met_[depth_] = position_.done[depth_];
        run(piece);
      }
    });
  }

  [[nodiscard]] WARPSIDE_INLINE bool is_paused() const { return is_paused_; }

 private:
  static constexpr int kMaxDepth = 15;

  struct alignas(16) Position {
    std::array<int, kMaxDepth> done{};  // pieces of each open list, the outermost first
    int open = 0;                       // the lists that a pause left open; zero once they have gone on
  };

  WARPSIDE_OUTLINE bool enter() {
    if (is_paused_ || met_[depth_]++ < position_.done[depth_]) return false;
    if (has_finished_one_ && B::any(broadcast<typename B::Word>(B::nanoseconds() >= deadline_ ? ~0ULL : 0))) {
      is_paused_ = true;
      position_.open = depth_;
      save(position_, 0);
      return false;
    }
    if (++depth_ == kMaxDepth) WARPSIDE_TRAP;
    met_[depth_] = 0;
    if (depth_ > position_.open) position_.done[depth_] = 0;
    return true;
  }

  WARPSIDE_OUTLINE void leave() {
    depth_--;
    if (is_paused_) return;
    position_.done[depth_]++;
    position_.open = 0;
    has_finished_one_ = true;
  }

  template <class T>
  WARPSIDE_INLINE static size_t room_for(const T& /*variable*/) {
    return (sizeof(T) + 15) / 16 * 16;
  }

  template <class T>
  WARPSIDE_INLINE void save(const T& variable, size_t offset) const {
    if (offset + sizeof(T) > saved_.size) WARPSIDE_TRAP;
    copy<kUnit<T>>(saved_.bytes + offset, &variable, sizeof(T));
  }

  template <class T>
  WARPSIDE_INLINE void restore(T& variable, size_t offset) const {
    copy<kUnit<T>>(&variable, saved_.bytes + offset, sizeof(T));
  }

  template <class T>
  WARPSIDE_INLINE static void zero(T& variable) {
    copy<kUnit<T>>(&variable, nullptr, sizeof(T));
  }

  // The bytes that move at once.
  template <class T>
  static constexpr int kUnit = alignof(T) < 16 ? alignof(T) : 16;

  // From nowhere, it copies zeros.
  template <int Unit>
  WARPSIDE_OUTLINE static void copy(void* to, const void* from, size_t size) {
    WARPSIDE_ROLLED
    for (size_t i = 0; i < size; i += Unit) {
      void* const unit = __builtin_assume_aligned(static_cast<std::byte*>(to) + i, Unit);
      if (from == nullptr) {
        __builtin_memset(unit, 0, Unit);
      } else {
        __builtin_memcpy(unit, __builtin_assume_aligned(static_cast<const std::byte*>(from) + i, Unit), Unit);
      }
    }
  }

  SavedState saved_;
  uint64_t deadline_ = UINT64_MAX;
  Position position_;
  std::array<int, kMaxDepth> met_{};  // pieces of each open list, in this run
  int depth_ = 0;
  size_t end_ = sizeof(Position);  // of the variables of the open lists
  bool has_finished_one_ = false;
  bool is_paused_ = false;
};

template <class B>
concept HasClock = requires {
  B::nanoseconds();
};

template <class F>
using Pieces =
    std::conditional_t<HasClock<typename F::Backend>, TimedPieces<typename F::Backend>, UnbrokenPieces>;

}  // namespace warpside
