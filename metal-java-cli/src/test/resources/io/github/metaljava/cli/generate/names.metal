#include <metal_stdlib>
using namespace metal;

struct Grid { int final; int final_; int hashCode; int größe; int a$b; };
struct GRID { int x; };
struct String { Grid grid; GRID other; };
struct NamesKernels { int x; };
namespace inner { struct Grid { float x; }; }
struct DeviceBuffer { int x; };
struct Override { int x; };

#define SET(name, value) kernel void name(device int* out) { *out = value; }
SET(close, 1) SET(load, 2) SET(wait, 3) SET(to_string, 4) SET(native, 5) SET(foo_bar, 6) SET(fooBar, 7) SET(source, 8)
SET(k_f32, 10) SET(RGBToGray, 11)

[[host_name("*/ \\u000a $L \"q\" @see <b>{")]] kernel void odd(device int* out) { *out = 9; }

kernel void everything(constant String& grid, constant NamesKernels& batch, constant inner::Grid& package,
                       device DeviceBuffer* io, constant Override& _, constant int&, device int* java) {
    *java = grid.grid.final * 1000 + grid.grid.final_ * 100 + batch.x * 10 + int(package.x) + io->x + _.x;
}
