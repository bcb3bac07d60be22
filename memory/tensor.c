/* The tensor functions of <ptosim/tensor.h>. They refuse nothing, and their arithmetic wraps:
 * the instruction that meets a senseless tensor reports it, with its line. */
#include "memory/view.h"

#include <ptosim/tensor.h>

static int64_t times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static int64_t box_cols(pto_dtype dtype)
{
    return dtype < PTO_DTYPE_COUNT ? BLOCK_BYTES * 8 / dtype_bits(dtype) : 1;
}

/* `width` is that of a PTO_NZ tensor's boxes. */
static void set_size(pto_tensor *tensor, int64_t rows, int64_t cols, int64_t width)
{
    tensor->shape[0] = tensor->shape[1] = tensor->shape[2] = 1;
    tensor->shape[3] = rows;
    tensor->shape[4] = cols;
    if (tensor->layout != PTO_NZ)
        return;
    /* A size that is not in whole boxes stays where the box's size belongs. */
    if (cols % width == 0) {
        tensor->shape[1] = cols / width;
        tensor->shape[4] = width;
    }
    if (rows % BOX_SIDE == 0) {
        tensor->shape[2] = rows / BOX_SIDE;
        tensor->shape[3] = BOX_SIDE;
    }
    tensor->stride[2] = times(tensor->shape[3], width);
}

pto_tensor pto_make_tensor(const void *data, pto_dtype dtype, int64_t rows, int64_t cols,
                           pto_tensor_options options)
{
    pto_tensor tensor = {.data = (void *)data, .dtype = dtype};
    tensor.layout = options.layout ? options.layout : PTO_ND;
    set_size(&tensor, rows, cols, box_cols(dtype));
    tensor.stride[3] = tensor.stride[4] = 1;
    if (tensor.layout == PTO_NZ) {
        tensor.stride[3] = box_cols(dtype);
        tensor.stride[1] = times(options.ld ? options.ld : rows, tensor.stride[3]);
    } else {
        bool by_rows = layout_has_row_lines(tensor.layout);
        uint64_t length = (uint64_t)(by_rows ? cols : rows);
        length += layout_is_of_scales(tensor.layout) ? length % SCALE_BOX_SIDE : 0;
        tensor.stride[by_rows ? 3 : 4] = options.ld ? options.ld : (int64_t)length;
    }
    return tensor;
}

pto_tensor pto_make_tensor_5d(const void *data, pto_dtype dtype, pto_tensor_5d_options options)
{
    pto_tensor tensor = {.data = (void *)data, .dtype = dtype};
    tensor.layout = options.layout ? options.layout : PTO_ND;
    bool packed = true;
    for (int d = 0; d < 5; d++) {
        tensor.shape[d] = options.shape[d];
        tensor.stride[d] = options.stride[d];
        packed = packed && options.stride[d] == 0;
    }
    int64_t elements = 1;
    for (int inner = 4; packed && inner >= 0; inner--) {
        int d = !layout_has_row_lines(tensor.layout) && inner >= 3 ? 7 - inner : inner;
        tensor.stride[d] = elements;
        elements = times(elements, tensor.shape[d]);
    }
    return tensor;
}

/* Makes a tensor one matrix, if its outer dimensions continue its pitch. */
static bool fold(pto_tensor *tensor)
{
    int inner = tensor->layout == PTO_DN ? 4 : tensor->layout == PTO_NZ ? 1 : 3;
    for (int d = tensor->layout == PTO_NZ ? 0 : 2; d >= 0; d--) {
        if (tensor->shape[d] == 1)
            continue;
        if (tensor->shape[inner] == 1)
            tensor->stride[inner] = tensor->stride[d];
        else if (tensor->stride[d] != times(tensor->stride[inner], tensor->shape[inner]))
            return false;
        tensor->shape[inner] = times(tensor->shape[inner], tensor->shape[d]);
        tensor->shape[d] = 1;
    }
    return true;
}

static bool spans(int64_t start, int64_t count, int64_t whole)
{
    return start >= 0 && count >= 0 && start <= whole && count <= whole - start;
}

pto_tensor pto_window(pto_tensor tensor, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    bool inside = fold(&tensor);
    int64_t whole_rows = tensor.shape[3], whole_cols = tensor.shape[4];
    uint64_t offset = (uint64_t)times(row, tensor.stride[3]);
    int64_t width = tensor.stride[3] > 0 ? tensor.stride[3] : 1;
    if (tensor.layout == PTO_NZ) {
        whole_rows = tensor_rows(&tensor);
        whole_cols = tensor_cols(&tensor);
        inside = inside && row % BOX_SIDE == 0 && col % width == 0 &&
                 (tensor.shape[2] == 1 || tensor.stride[2] == times(tensor.shape[3], width));
        offset += (uint64_t)times(col / width, tensor.stride[1]);
    } else if (layout_is_of_scales(tensor.layout)) {
        bool by_rows = tensor.layout == PTO_ZZ;
        int64_t line = by_rows ? row : col, along = by_rows ? col : row;
        inside = inside && line % BOX_SIDE == 0 && along % SCALE_BOX_SIDE == 0;
        offset = (uint64_t)times(line, tensor.stride[by_rows ? 3 : 4]) +
                 (uint64_t)times(along, BOX_SIDE);
    } else {
        offset += (uint64_t)times(col, tensor.stride[4]);
    }

    int64_t bits = times((int64_t)offset, pto_dtype_bits(tensor.dtype));
    inside =
        inside && bits % 8 == 0 && spans(row, rows, whole_rows) && spans(col, cols, whole_cols);
    if (!inside && !tensor.outside) {
        tensor.outside = true;
        tensor.corner[0] = pto_narrow_(row);
        tensor.corner[1] = pto_narrow_(col);
        tensor.parent[0] = pto_narrow_(whole_rows);
        tensor.parent[1] = pto_narrow_(whole_cols);
    }
    tensor.data = (void *)((uintptr_t)tensor.data + (uintptr_t)(bits / 8));
    set_size(&tensor, rows, cols, width);
    return tensor;
}

pto_tensor pto_transposed(pto_tensor tensor)
{
    pto_tensor turned = tensor;
    turned.shape[3] = tensor.shape[4];
    turned.shape[4] = tensor.shape[3];
    turned.stride[3] = tensor.stride[4];
    turned.stride[4] = tensor.stride[3];
    turned.layout = layout_transposed(tensor.layout);
    return turned;
}

int64_t pto_tensor_rows(pto_tensor tensor)
{
    return tensor_rows(&tensor);
}

int64_t pto_tensor_cols(pto_tensor tensor)
{
    return tensor_cols(&tensor);
}
