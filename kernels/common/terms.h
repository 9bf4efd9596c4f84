// The last few terms of a recurrence, which trade places at every step.
#pragma once

#include <array>
#include <new>

#include "kernels/common/attributes.h"

namespace warpside {

template <class F>
inline constexpr bool kIsInRegisters = requires {
  F::Backend::kIsInRegisters;
};

// place = make(), without the temporary and the copy that an assignment would take. make() must not read it.
template <class T, class Make>
WARPSIDE_INLINE void overwrite(T& place, Make make) {
  new (&place) T(make());
}

// Terms in memory stay where they are, and trade indices. Registers cannot be indexed, so there they trade
// values. T is made of elements of F, and every index must be a constant.
template <class F, class T, int Count>
class Terms {
 public:
  WARPSIDE_INLINE Terms() {
    for (int i = 0; i < Count; i++) places_[i] = i;
  }

  WARPSIDE_INLINE T& operator[](int i) { return values_[kIsInRegisters<F> ? i : places_[i]]; }

  WARPSIDE_INLINE void exchange(int i, int j) {
    if constexpr (kIsInRegisters<F>) {
      swap(values_[i], values_[j]);
    } else {
      swap(places_[i], places_[j]);
    }
  }

 private:
  template <class Value>
  WARPSIDE_INLINE static void swap(Value& a, Value& b) {
    const Value first = a;
    a = b;
    b = first;
  }

  std::array<T, Count> values_;
  std::array<int, Count> places_;
};

}  // namespace warpside
