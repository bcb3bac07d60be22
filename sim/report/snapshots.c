#include "sim/report/snapshots.h"

#include "sim/check/check.h"

#include <xxhash.h>

enum { LEAST_ROWS = 64 };

/* What an undefined element holds may differ from run to run, so its value stays 0. */
struct grid {
    int32_t rows, cols;
    pto_dtype dtype;
    uint8_t undefined[SNAPSHOT_ELEMENTS / 8];
    uint8_t values[SNAPSHOT_ELEMENTS * sizeof(uint64_t)];
};

void snapshots_init(struct snapshots *snapshots)
{
    *snapshots = (struct snapshots){
        json_array(), g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

void snapshots_clear(struct snapshots *snapshots)
{
    json_decref(snapshots->list);
    g_hash_table_unref(snapshots->numbers);
}

/* The page reads no float narrower than f32, and no integer narrower than a byte. */
static pto_dtype stored_dtype(pto_dtype dtype)
{
    if (dtype_is_float(dtype))
        return dtype == PTO_F64 ? PTO_F64 : PTO_F32;
    if (dtype_traits[dtype].class == CLASS_COMPLEX)
        return PTO_U64;
    return dtype_bits(dtype) < 8 ? PTO_I8 : dtype;
}

static void read_grid(struct grid *grid, const struct watched_block *block, const struct view *view,
                      uint64_t buffer_bytes)
{
    struct region room = view_capacity_region(view);
    bool has_holes = region_end(&room) > buffer_bytes ||
                     (block->checked && check_has_undefined(block->checked, view->space, &room));
    uint64_t element_bytes = (uint64_t)dtype_bytes(view->dtype, 1);
    for (int32_t index = 0; index < grid->rows * grid->cols; index++) {
        int64_t offset = view_offset(view, index / grid->cols, index % grid->cols);
        struct region bytes = region_span(
            view->address + (uint64_t)(offset * dtype_bits(view->dtype) / 8), element_bytes);
        if (has_holes &&
            (region_end(&bytes) > buffer_bytes ||
             (block->checked && check_has_undefined(block->checked, view->space, &bytes)))) {
            grid->undefined[index / 8] |= 1 << index % 8;
            continue;
        }
        uint64_t bits = element_load(view->data, view->dtype, offset);
        if (grid->dtype != view->dtype)
            bits = number_encode(number_decode(bits, view->dtype), grid->dtype);
        element_store(grid->values, grid->dtype, index, bits);
    }
}

static json_t *base64_json(const uint8_t *bytes, size_t count, size_t *total_bytes)
{
    g_autofree char *text = g_base64_encode(bytes, count);
    *total_bytes += strlen(text);
    return json_string_nocheck(text);
}

int snapshot_take(struct snapshots *snapshots, const struct watched_block *block,
                  const struct op *op, int view)
{
    const struct view *tile = &op->view[view];
    g_autofree struct grid *grid = g_new0(struct grid, 1);
    grid->rows = MIN(tile->capacity_rows, MAX(LEAST_ROWS, SNAPSHOT_ELEMENTS / tile->capacity_cols));
    grid->cols = MIN(tile->capacity_cols, SNAPSHOT_ELEMENTS / grid->rows);
    grid->dtype = stored_dtype(tile->dtype);
    read_grid(grid, block, tile, (uint64_t)op->rules->buffer_bytes[space_buffer(tile->space)]);

    size_t elements = (size_t)grid->rows * (size_t)grid->cols;
    size_t value_bytes = (size_t)dtype_bytes(grid->dtype, (int64_t)elements);
    uint64_t digest = XXH3_64bits(grid, offsetof(struct grid, values) + value_bytes);
    snapshots->elements_read += elements;
    int from_one = GPOINTER_TO_INT(g_hash_table_lookup(snapshots->numbers, &digest));
    if (from_one)
        return from_one - 1;
    json_array_append_new(
        snapshots->list,
        json_pack("{si si ss so so}", "rows", grid->rows, "cols", grid->cols, "type",
                  dtype_name(grid->dtype), "values",
                  base64_json(grid->values, value_bytes, &snapshots->bytes), "undefined",
                  base64_json(grid->undefined, (elements + 7) / 8, &snapshots->bytes)));
    from_one = (int)json_array_size(snapshots->list);
    g_hash_table_insert(snapshots->numbers, g_memdup2(&digest, sizeof digest),
                        GINT_TO_POINTER(from_one));
    return from_one - 1;
}
