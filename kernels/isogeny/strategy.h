// Canonical strategies, as the depth of the node that parts each step from the one before.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/attributes.h"
#include "params/plan.h"

namespace warpside {

// Where the strategy parts steps [first, end).
template <class Depth>
WARPSIDE_INLINE int split(const Depth* depths, int first, int end) {
  int middle = first + 1;
  for (int i = middle + 1; i < end; i++) middle = depths[i] < depths[middle] ? i : middle;
  return middle;
}

// The caller keeps a stack of open nodes, which starts with one for steps [first, size).
// descend(first, middle, end) splits the top one: it keeps [middle, end), and a new node above it takes
// [first, middle). take(i) pops the top one, which serves step i alone.
template <class Depth, class Descend, class Take>
WARPSIDE_INLINE void traverse(const Depth* depths, int first, int size, Descend descend, Take take) {
  std::array<Depth, kMaxImages + 1> ends;
  int nodes = 1;
  ends[0] = size;
  for (int i = first; i < size; i++) {
    for (; ends[nodes - 1] > i + 1; nodes++) {
      ends[nodes] = split(depths, i, ends[nodes - 1]);
      descend(i, ends[nodes], ends[nodes - 1]);
    }
    nodes--;
    take(i);
  }
}

}  // namespace warpside
