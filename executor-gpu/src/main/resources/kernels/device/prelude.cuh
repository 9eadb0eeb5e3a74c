// What differs between NVRTC and the host's compiler. Kernels include no system header.

using Word = long long;  // every kernel argument is a whole number of these

#define PRAGMA(text) _Pragma(#text)

#ifdef __CUDACC_RTC__
constexpr bool onGpu = true;
#define BLOCK 1
#define LANES 1
#define INTERLEAVED 0
#define ALWAYS
#define INLINE __forceinline__
// Arrays stay in registers only where every index is a constant, so short loops are unrolled.
#define UNROLL PRAGMA(unroll)
#define ROLLED PRAGMA(unroll 1)
#if BEYOND_REGISTERS  // Unrolling a large representation gains nothing, and takes minutes to compile.
#define UNROLL_UP_TO(limit, n) PRAGMA(unroll((n) <= (limit) && (n) <= 4 ? (n) : 1))
#define BULKY __noinline__
#else
#define UNROLL_UP_TO(limit, n) PRAGMA(unroll((n) <= (limit) ? (n) : 1))
#define BULKY __forceinline__
#endif
INLINE float floatOfBits(unsigned bits) { return __uint_as_float(bits); }
INLINE unsigned bitsOfFloat(float x) { return __float_as_uint(x); }
// The upper 16 bits of a, then the lower (0) or upper (1) 16 of b.
INLINE unsigned spliced(unsigned a, unsigned b, int half) { return __byte_perm(b, a, half ? 0x7632 : 0x7610); }
// The lower 16 bits of both.
INLINE unsigned paired(unsigned lower, unsigned upper) { return __byte_perm(lower, upper, 0x5410); }
// Of a normal number, to one unit in the last place. A division has a branch, across which no instruction moves.
INLINE float roughInverse(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
constexpr bool onGpu = false;
// Where 8 doubles take several registers, a kernel spills less if it takes each half of a block by itself.
#if BLOCK == 8 && CROWDED && !defined(__AVX512F__)
#define LANES 4
#else
#define LANES BLOCK
#endif
// GCC would optimise the hop anew at each level of always_inline around it. Flattening inlines all levels at once.
#ifdef __clang__
#define ALWAYS __attribute__((always_inline))
#else
#define ALWAYS
#endif
#define FLATTENED __attribute__((flatten))
#define INLINE inline ALWAYS
#define UNROLL PRAGMA(GCC unroll 4)
#if IN_PLACE  // Only tests run these kernels here, and wait for the compiler.
#define UNROLL_UP_TO(limit, n)
#else
#define UNROLL_UP_TO(limit, n) PRAGMA(GCC unroll 6)
#endif
#define ROLLED PRAGMA(GCC unroll 1)
// The host calls what is BULKY instead of inlining it, which keeps its compile time low.
#define BULKY __attribute__((noinline)) FLATTENED
extern "C" {
double sqrt(double), exp(double), expm1(double), log(double), log1p(double);
double sin(double), cos(double), fabs(double);
float fabsf(float), fmaf(float, float, float);
}
template <class R, int n> struct Simd { typedef R Type __attribute__((vector_size(n * sizeof(R)))); };
INLINE float fmaxf(float a, float b) { return a > b ? a : b; }
INLINE float floatOfBits(unsigned bits) { return __builtin_bit_cast(float, bits); }
INLINE unsigned bitsOfFloat(float x) { return __builtin_bit_cast(unsigned, x); }
INLINE unsigned spliced(unsigned a, unsigned b, int half) { return (a & 0xffff0000) | (half ? b >> 16 : b & 0xffff); }
INLINE unsigned paired(unsigned lower, unsigned upper) { return (lower & 0xffff) | upper << 16; }
INLINE float roughInverse(float x) { return 1 / x; }
#endif

constexpr double pi = 3.14159265358979323846;
INLINE double notANumber() { return floatOfBits(0x7fc00000); }

template <bool condition, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };
template <bool condition, class A, class B> using Either = typename Choice<condition, A, B>::Type;

template <class A, class B> constexpr bool isSame = false;
template <class A> constexpr bool isSame<A, A> = true;

template <int n> struct Constant {
  static constexpr int value = n;
  constexpr operator int() const { return n; }
};

// Calls body(0), ..., body(n - 1) with indices that are constant expressions.
template <int n, class Body> INLINE void forEachConstant(Body body) {
  if constexpr (n > 0) {
    forEachConstant<n - 1>(body);
    body(Constant<n - 1>{});
  }
}

// Calls body(axis) for the four axes: with constants on a GPU, and in a loop on the host, whose compiler is the slower.
template <class Body> INLINE void forEachAxis(Body body) {
  if constexpr (onGpu) forEachConstant<4>(body);
  else ROLLED for (int axis = 0; axis < 4; axis++) body(axis);
}
