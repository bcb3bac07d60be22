#include "tests/isa/matrices.h"

#include <inttypes.h>

static int64_t room_for(int64_t count, int64_t unit)
{
    return ((MAX(count, 1) + unit - 1) / unit + random_between(0, 1)) * unit;
}

pto_tile any_tile(pto_buffer where, pto_dtype dtype, pto_layout layout, int64_t rows, int64_t cols)
{
    bool scales = dtype == PTO_F8E8M0 && (layout == PTO_ZZ || layout == PTO_NN);
    bool by_rows = layout == PTO_ND || layout == PTO_NZ || layout == PTO_ZZ;
    int64_t along = where == PTO_ACC ? 16 : scales ? 2 : 256 / dtype_bits(dtype);
    int64_t across = layout == PTO_ND || layout == PTO_DN ? 1 : 16;
    int64_t room_rows = room_for(rows, by_rows ? across : along);
    int64_t room_cols = room_for(cols, by_rows ? along : across);
    return PTO_TILE(where, dtype, room_rows, room_cols, .valid = {rows, cols}, .layout = layout);
}

static int64_t tensor_index(pto_tensor tensor, int64_t row, int64_t col)
{
    const int64_t *n = tensor.shape, *step = tensor.stride;
    if (tensor.layout == PTO_NZ)
        return col / n[4] / n[1] * step[0] + col / n[4] % n[1] * step[1] + row / n[3] * step[2] +
               row % n[3] * step[3] + col % n[4];
    int64_t matrix = tensor.layout == PTO_ND ? row / n[3] : col / n[4];
    return matrix / n[2] / n[1] * step[0] + matrix / n[2] % n[1] * step[1] +
           matrix % n[2] * step[2] + row % n[3] * step[3] + col % n[4] * step[4];
}

static size_t tensor_bytes(pto_tensor tensor)
{
    int64_t last = tensor_index(tensor, pto_rows(tensor) - 1, pto_cols(tensor) - 1);
    return (size_t)dtype_bytes(tensor.dtype, last + 1);
}

pto_tensor any_tensor(pto_dtype dtype, pto_layout layout, int64_t rows, int64_t cols)
{
    int64_t ld = room_for(layout == PTO_ND ? cols : rows, layout == PTO_NZ ? 16 : 2);
    pto_tensor tensor = PTO_TENSOR(NULL, dtype, rows, cols, .ld = ld, .layout = layout);
    tensor.data = rig_global(tensor_bytes(tensor));
    return tensor;
}

pto_tensor scattered_tensor(pto_dtype dtype, pto_layout layout, const int64_t shape[5])
{
    pto_tensor tensor = {.dtype = dtype, .layout = layout};
    int64_t elements = 1;
    for (int i = 4; i >= 0; i--) {
        int d = layout == PTO_DN && i >= 3 ? 7 - i : i;
        tensor.shape[d] = shape[d];
        tensor.stride[d] = elements;
        elements *= shape[d];
        if (layout != PTO_NZ || i < 3)
            elements += elements % 2 + 64;
    }
    tensor.data = rig_global(tensor_bytes(tensor));
    return tensor;
}

uint64_t tensor_get(pto_tensor tensor, int64_t row, int64_t col)
{
    return array_get(tensor.data, tensor.dtype, tensor_index(tensor, row, col));
}

void tensor_put(pto_tensor tensor, int64_t row, int64_t col, uint64_t bits)
{
    array_put(tensor.data, tensor.dtype, tensor_index(tensor, row, col), bits);
}

static size_t bytes_of(pto_tile tile)
{
    return (size_t)dtype_bytes(tile.dtype, (int64_t)tile.rows * tile.cols);
}

pto_tile tile_twin(pto_tile tile)
{
    pto_tile twin = tile;
    twin.offset =
        PTO_TILE(tile.where, tile.dtype, tile.rows, tile.cols, .layout = tile.layout).offset;
    memcpy(rig_data(twin), rig_data(tile), bytes_of(tile));
    return twin;
}

pto_tensor tensor_twin(pto_tensor tensor)
{
    pto_tensor twin = tensor;
    twin.data = memcpy(rig_global(tensor_bytes(tensor)), tensor.data, tensor_bytes(tensor));
    return twin;
}

static void check_bytes(const void *actual, const void *expected, pto_dtype dtype, size_t bytes,
                        const char *file, int line)
{
    if (memcmp(actual, expected, bytes) == 0)
        return;
    int64_t at = 0;
    while (array_get(actual, dtype, at) == array_get(expected, dtype, at))
        at++;
    print_error("%s on %s: %s element %" PRId64 " in memory is 0x%" PRIx64 ", not 0x%" PRIx64 "\n",
                rig_last_op()->instruction->mnemonic, rig_rules()->device_name, dtype_name(dtype),
                at, array_get(actual, dtype, at), array_get(expected, dtype, at));
    _fail(file, line);
}

void check_tiles(pto_tile actual, pto_tile expected, const char *file, int line)
{
    check_bytes(rig_data(actual), rig_data(expected), actual.dtype, bytes_of(actual), file, line);
}

void check_tensors(pto_tensor actual, pto_tensor expected, const char *file, int line)
{
    check_bytes(actual.data, expected.data, actual.dtype, tensor_bytes(actual), file, line);
}

uint64_t combined_bits(uint64_t old, uint64_t new, pto_dtype dtype, pto_option atomic)
{
    long double a = value_decode(old, dtype), b = value_decode(new, dtype);
    if (atomic.code == PTO_OPTION_ATOMIC_NONE)
        return new;
    if (atomic.code == PTO_OPTION_ATOMIC_ADD || isnan(a) || isnan(b))
        return value_encode(isnan(a + b) ? NAN : a + b, dtype);
    return (atomic.code == PTO_OPTION_ATOMIC_MAX ? b > a : b < a) ? new : old;
}

unsigned access_modes(int operand)
{
    const struct op *op = rig_last_op();
    unsigned modes = 0;
    for (int i = 0; i < op->access_count; i++)
        modes |= op->access[i].view == operand ? op->access[i].mode : 0;
    return modes;
}

void assert_route(pto_pipe pipe, enum unit unit)
{
    const struct op *op = rig_last_op();
    assert_int_equal(op->pipe, pipe);
    assert_true(op->work.count > 0);
    assert_int_equal(op->work.pass[op->work.count - 1].unit, unit);
}
