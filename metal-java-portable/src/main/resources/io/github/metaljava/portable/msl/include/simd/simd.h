// The names under which headers that are shared with host code know the vectors and matrices.
#pragma once
#include <simd/matrix_types.h>
#include <simd/packed.h>
#include <simd/vector_types.h>
