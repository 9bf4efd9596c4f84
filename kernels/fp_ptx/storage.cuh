// Where a GPU thread keeps its elements. Each class here takes a back end whose primitives are all inline,
// and puts some of them out of line.
#pragma once

#include <array>
#include <type_traits>

#include "kernels/common/ct.h"

namespace warpside::ptx {

// Aligned so that 16 bytes move in one access.
template <class Word, int Count>
struct alignas(16) Registers : std::array<Word, Count> {
  [[nodiscard]] WARPSIDE_INLINE Registers fetch() const { return *this; }
  WARPSIDE_INLINE void put(const Registers& words) { *this = words; }
};

// Reading all before writing any lets nvcc move 16 bytes at a time, where these do lie in memory.
template <class Word, int Count>
WARPSIDE_INLINE void blend(Registers<Word, Count>& limbs, Word mask, const Registers<Word, Count>& other) {
  auto chosen = limbs.fetch();
  ct::blend(chosen, mask, other.fetch());
  limbs.put(chosen);
}

// Limbs that stay in local memory, and that only the primitives bring into registers. Without these copy
// operations nvcc would pass and keep them by value, and the callers' copies would make the multiplier spill.
template <class Word, int Count>
struct LocalLimbs : Registers<Word, Count> {
  LocalLimbs() = default;
  WARPSIDE_INLINE LocalLimbs(const LocalLimbs& other) { *this = other; }
  WARPSIDE_OUTLINE void operator=(const LocalLimbs& other) { this->put(other.fetch()); }

  // This stops nvcc from moving the load into the caller, or from keeping what an earlier one brought.
  [[nodiscard]] WARPSIDE_INLINE Registers<Word, Count> fetch() const {
    asm volatile("" ::"l"(this) : "memory");
    return *this;
  }
};

template <class Word, int Count>
WARPSIDE_OUTLINE void blend(LocalLimbs<Word, Count>& limbs, Word mask, const LocalLimbs<Word, Count>& other) {
  auto chosen = limbs.fetch();
  ct::blend(chosen, mask, other.fetch());
  limbs.put(chosen);
}

// Elements are values, and only the multiplier is out of line. nvcc passes its operands in registers.
template <class B>
struct InRegisters : B {
  using Limbs = typename B::Limbs;
  static constexpr bool kIsInRegisters = true;

  WARPSIDE_INLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) { out = product_of(a, b); }
  WARPSIDE_INLINE static void square(Limbs& out, const Limbs& a) { out = square_of(a); }
  WARPSIDE_INLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) {
    B::add(out, a.fetch(), b.fetch());
  }
  WARPSIDE_INLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    B::subtract(out, a.fetch(), b.fetch());
  }

 private:
  WARPSIDE_OUTLINE static Limbs product_of(Limbs a, Limbs b) {
    Limbs out;
    B::multiply(out, a, b);
    return out;
  }

  WARPSIDE_OUTLINE static Limbs square_of(Limbs a) {
    Limbs out;
    B::square(out, a);
    return out;
  }
};

// Every primitive is out of line, with its operands in local memory. B must keep its limbs as LocalLimbs.
template <class B>
struct InMemory : B {
  using Limbs = typename B::Limbs;

  WARPSIDE_OUTLINE static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    B::multiply(out, a, b);
  }
  WARPSIDE_OUTLINE static void square(Limbs& out, const Limbs& a) { B::square(out, a); }
  WARPSIDE_OUTLINE static void add(Limbs& out, const Limbs& a, const Limbs& b) { B::add(out, a, b); }
  WARPSIDE_OUTLINE static void subtract(Limbs& out, const Limbs& a, const Limbs& b) {
    B::subtract(out, a, b);
  }
  WARPSIDE_OUTLINE static void reduce(Limbs& sum) { B::reduce(sum); }
  WARPSIDE_OUTLINE static void canonicalize(Limbs& element) { B::canonicalize(element); }
};

// The storage for the group action in a field. Above 512 bits the registers have room for the multiplier
// alone, and a product is long enough to hide the time that its operands take to load.
template <template <class, template <class, int> class> class B, class Field>
using ForActions =
    std::conditional_t<Field::kBits <= 512, InRegisters<B<Field, Registers>>, InMemory<B<Field, LocalLimbs>>>;

}  // namespace warpside::ptx
