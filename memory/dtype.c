#include "memory/dtype.h"

#include <ptosim/tensor.h>

const struct dtype_traits dtype_traits[PTO_DTYPE_COUNT] = {
    [PTO_F32] = {"f32", 32, CLASS_FLOAT},      [PTO_F16] = {"f16", 16, CLASS_FLOAT},
    [PTO_BF16] = {"bf16", 16, CLASS_FLOAT},    [PTO_I8] = {"i8", 8, CLASS_SIGNED},
    [PTO_U8] = {"u8", 8, CLASS_UNSIGNED},      [PTO_I16] = {"i16", 16, CLASS_SIGNED},
    [PTO_U16] = {"u16", 16, CLASS_UNSIGNED},   [PTO_I32] = {"i32", 32, CLASS_SIGNED},
    [PTO_U32] = {"u32", 32, CLASS_UNSIGNED},   [PTO_I64] = {"i64", 64, CLASS_SIGNED},
    [PTO_U64] = {"u64", 64, CLASS_UNSIGNED},   [PTO_F8E4M3] = {"f8e4m3", 8, CLASS_FLOAT},
    [PTO_F8E5M2] = {"f8e5m2", 8, CLASS_FLOAT}, [PTO_F8E8M0] = {"f8e8m0", 8, CLASS_FLOAT},
    [PTO_HIF8] = {"hif8", 8, CLASS_FLOAT},     [PTO_F4E2M1] = {"f4e2m1", 4, CLASS_FLOAT},
    [PTO_F4E1M2] = {"f4e1m2", 4, CLASS_FLOAT}, [PTO_I4] = {"i4", 4, CLASS_SIGNED},
    [PTO_F64] = {"f64", 64, CLASS_FLOAT},      [PTO_C64] = {"c64", 64, CLASS_COMPLEX},
    [PTO_C128] = {"c128", 128, CLASS_COMPLEX},
};

int pto_dtype_bits(pto_dtype dtype)
{
    return dtype < PTO_DTYPE_COUNT ? dtype_bits(dtype) : 0;
}
