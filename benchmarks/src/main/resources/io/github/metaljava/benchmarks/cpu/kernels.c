/* The algorithms of kernels.metal, written for a CPU, so that every inner loop vectorises. Each function takes two
   inputs, an output, the length of a row and the number of rows. */

typedef unsigned long size;

void saxpy(const float* restrict x, const float* unused, float* restrict y, size n, size rows) {
  for (size i = 0; i < n; i++) y[i] = __builtin_fmaf(0.75f, x[i], y[i]);
}

enum { TILE = 16 };

void matmul(const float* restrict a, const float* restrict b, float* restrict c, size n, size rows) {
  typedef float row __attribute__((ext_vector_type(TILE), aligned(4)));
  for (size top = 0; top < rows; top += TILE) {
    for (size left = 0; left < n; left += TILE) {
      row sums[TILE] = {};
      for (size start = 0; start < n; start += TILE) {
        row tile[TILE];
        for (size k = 0; k < TILE; k++) tile[k] = *(const row*)&b[(start + k) * n + left];
        for (size y = 0; y < TILE; y++)
          for (size k = 0; k < TILE; k++) sums[y] += a[(top + y) * n + start + k] * tile[k];
      }
      for (size y = 0; y < TILE; y++) *(row*)&c[(top + y) * n + left] = sums[y];
    }
  }
}

/* A call of the C library's expf would keep the loop scalar. This takes the same steps as the device's exp. */
static float exponential(float x) {
  const float rounder = 0x1.8p23f + 2 * 127;
  x = __builtin_fminf(__builtin_fmaxf(x, -110), 110);
  float rounded = x * 1.44269504f + rounder, n = rounded - rounder;
  float r = (x - n * 0x1.62ep-1f) - n * 3.19461849e-5f, square = r * r;
  float rest = (1.f / 2 + r * (1.f / 6)) + square * ((1.f / 24 + r * (1.f / 120)) + square * (1.f / 720 + r * (1.f / 5040)));
  unsigned both = __builtin_bit_cast(unsigned, rounded), one = both >> 1;
  float first = __builtin_bit_cast(float, one << 23);
  return ((r + square * rest) * first + first) * __builtin_bit_cast(float, (both - one) << 23);
}

void softmax(const float* restrict x, const float* unused, float* restrict y, size n, size rows) {
#pragma clang fp reassociate(on)
  for (size row = 0; row < rows; row++, x += n, y += n) {
    float largest = x[0], sum = 0;
    for (size i = 0; i < n; i++) largest = __builtin_fmaxf(largest, x[i]);
    for (size i = 0; i < n; i++) sum += y[i] = exponential(x[i] - largest);
    float scale = 1 / sum;
    for (size i = 0; i < n; i++) y[i] *= scale;
  }
}
