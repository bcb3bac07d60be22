#include <ptosim/kernel.h>

PTO_KERNEL(shift, PTO_VECTOR, (pto_tensor, out), (pto_tensor, x), (int, by))
{
    pto_tile tile = PTO_TILE(PTO_VEC, PTO_I32, 1, pto_cols(x));
    pto_event loaded = TLOAD(tile, pto_window(x, get_block_idx(), 0, 1, pto_cols(x)));
    pto_event shifted = TADDS(tile, tile, by, loaded);
    TSTORE(pto_window(out, get_block_idx(), 0, 1, pto_cols(x)), tile, shifted);
}
