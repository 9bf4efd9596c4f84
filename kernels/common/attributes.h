// Spellings that differ between nvcc and the host compilers.
//
// WARPSIDE_OUTLINE_ON_CPU marks a function that takes elements by reference. On a GPU that would force them
// out of the registers, so there it is inlined, and fp_ptx/storage.cuh says what stays out of line.
// WARPSIDE_ALSO_ON_HOST is for the inline functions with which a host prepares a GPU's constants.
#pragma once

#ifdef __CUDACC__
#define WARPSIDE_INLINE __device__ __forceinline__
#define WARPSIDE_OUTLINE __device__ __noinline__
#define WARPSIDE_OUTLINE_ON_CPU WARPSIDE_INLINE
#define WARPSIDE_INLINE_LAMBDA
#define WARPSIDE_ALSO_ON_HOST __host__ __device__ __forceinline__
#ifdef __CUDA_ARCH__
#define WARPSIDE_UNROLL _Pragma("unroll")
#else
#define WARPSIDE_UNROLL
#endif
#define WARPSIDE_ROLLED _Pragma("unroll 1")
#define WARPSIDE_CONSTANT static __constant__
#define WARPSIDE_THREAD_LOCAL inline thread_local constinit
#define WARPSIDE_TRAP __trap()
#else
// Forced inlining also keeps AVX-512 copies of shared helpers away from the linker, which could
// otherwise hand them to a CPU that cannot run them.
#define WARPSIDE_INLINE [[gnu::always_inline]] inline
#define WARPSIDE_OUTLINE [[gnu::noinline]]
#define WARPSIDE_OUTLINE_ON_CPU WARPSIDE_OUTLINE
#define WARPSIDE_INLINE_LAMBDA __attribute__((always_inline))
#define WARPSIDE_ALSO_ON_HOST WARPSIDE_INLINE
#define WARPSIDE_UNROLL _Pragma("GCC unroll 128")
#define WARPSIDE_ROLLED _Pragma("GCC unroll 1")
#define WARPSIDE_CONSTANT inline constexpr
// In a shared library, any other model would make each product call the loader.
#define WARPSIDE_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] inline thread_local constinit
#define WARPSIDE_TRAP __builtin_trap()
#endif
