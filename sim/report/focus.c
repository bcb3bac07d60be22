#include "sim/report/focus.h"

#include "sim/report/snapshots.h"
#include "sim/trace/operands.h"

enum {
    MAX_STEPS = 1000,
    SNAPSHOT_ROOM_BYTES = 5 << 20,
    MAX_ELEMENTS_READ = 8 << 20,
    MAX_TILES = 512,
    MAX_USES = 4096
};

/* All of it is the key, so it has no padding. */
struct tile {
    uint64_t address, bytes;
    int32_t space, dtype, layout, rows, cols, unused;
};

struct use {
    const struct site *site;
    const char *name;
    int64_t tile, operand;
};

struct step_tile {
    int tile, operand;
    const char *name;
    int32_t rows, cols; /* valid */
    unsigned mode;
    int before, after;
};

struct step {
    const struct site *site;
    int lane;
    uint32_t position;
    char *operands;
    int tile_count;
    struct step_tile tiles[MAX_VIEWS];
};

/* Distinct values, in the order that they first came. */
struct collection {
    GPtrArray *list; /* of GBytes */
    GHashTable *numbers;
};

struct focus {
    struct probe probe;
    int64_t block;
    bool with_values;

    struct collection tiles, uses;
    bool lacks_tiles;
    uint32_t positions[LANE_COUNT];
    uint64_t instructions;
    GArray *steps;
    bool is_full, step_is_open;
    struct snapshots snapshots;
};

/* ---- Tiles ---- */

static void collection_init(struct collection *collection)
{
    *collection = (struct collection){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                                      g_hash_table_new(g_bytes_hash, g_bytes_equal)};
}

static void collection_clear(struct collection *collection)
{
    g_hash_table_unref(collection->numbers);
    g_ptr_array_unref(collection->list);
}

/* Its number, or -1 if it is new and there is no room. */
static int collect(struct collection *collection, const void *value, size_t bytes, guint room)
{
    g_autoptr(GBytes) key = g_bytes_new(value, bytes);
    int from_one = GPOINTER_TO_INT(g_hash_table_lookup(collection->numbers, key));
    if (!from_one && collection->list->len < room) {
        g_ptr_array_add(collection->list, g_bytes_ref(key));
        from_one = (int)collection->list->len;
        g_hash_table_insert(collection->numbers, key, GINT_TO_POINTER(from_one));
    }
    return from_one - 1;
}

static const void *collected(const struct collection *collection, guint number)
{
    return g_bytes_get_data(collection->list->pdata[number], NULL);
}

/* -1 if it is no tile, or one too many. */
static int note_tile(struct focus *focus, const struct record *record, int operand)
{
    const struct view *view = &record->op->view[operand];
    if (view->space == SPACE_GM || !view->capacity_rows || !view->capacity_cols)
        return -1;
    struct region room = view_capacity_region(view);
    struct tile tile = {view->address,      region_end(&room) - view->address,
                        view->space,        view->dtype,
                        view->layout,       view->capacity_rows,
                        view->capacity_cols};
    int number = collect(&focus->tiles, &tile, sizeof tile, MAX_TILES);
    focus->lacks_tiles |= number < 0;
    if (number >= 0)
        collect(&focus->uses,
                &(struct use){record->site, op_operand_name(record->op, operand), number, operand},
                sizeof(struct use), MAX_USES);
    return number;
}

/* ---- Steps ---- */

static bool is_in_focus(void *focus, uint64_t launch, int64_t block)
{
    return launch == 0 && block == ((struct focus *)focus)->block;
}

static unsigned mode_of(const struct record *record, int view)
{
    unsigned mode = 0;
    for (int i = 0; i < record->access_count; i++)
        mode |= record->accesses[i].view == view ? record->accesses[i].mode : 0;
    return mode;
}

static void open_step(void *context, const struct watched_block *block, const struct record *record)
{
    struct focus *focus = context;
    const struct op *op = record->op;
    struct step step = {record->site, record->lane, ++focus->positions[record->lane]};
    focus->instructions++;
    focus->is_full |= focus->steps->len == MAX_STEPS ||
                      focus->snapshots.bytes > SNAPSHOT_ROOM_BYTES ||
                      focus->snapshots.elements_read > MAX_ELEMENTS_READ;
    focus->step_is_open = focus->with_values && !focus->is_full;
    for (int i = 0; i < op->view_count; i++) {
        int tile = note_tile(focus, record, i);
        focus->is_full |= focus->lacks_tiles;
        if (tile >= 0 && focus->step_is_open)
            step.tiles[step.tile_count++] =
                (struct step_tile){tile,
                                   i,
                                   op_operand_name(op, i),
                                   op->view[i].rows,
                                   op->view[i].cols,
                                   mode_of(record, i),
                                   snapshot_take(&focus->snapshots, block, op, i)};
    }
    if (!focus->step_is_open)
        return;
    char operands[OPERANDS_BYTES];
    put_operands(operands, record);
    step.operands = g_strdup(operands);
    g_array_append_val(focus->steps, step);
}

static void close_step(void *context, const struct watched_block *block,
                       const struct record *record)
{
    struct focus *focus = context;
    if (record->kind != RECORD_WORK || !focus->step_is_open)
        return;
    struct step *step = &g_array_index(focus->steps, struct step, focus->steps->len - 1);
    for (struct step_tile *tile = step->tiles; tile < step->tiles + step->tile_count; tile++)
        tile->after = tile->mode & ACCESS_WRITE
                          ? snapshot_take(&focus->snapshots, block, record->op, tile->operand)
                          : tile->before;
}

/* ---- The whole ---- */

static void clear_step(void *step)
{
    g_free(((struct step *)step)->operands);
}

static void init(struct focus *focus)
{
    *focus = (struct focus){focus->probe, focus->block, focus->with_values,
                            .steps = g_array_new(false, false, sizeof(struct step))};
    g_array_set_clear_func(focus->steps, clear_step);
    collection_init(&focus->tiles);
    collection_init(&focus->uses);
    snapshots_init(&focus->snapshots);
}

static void clear(struct focus *focus)
{
    g_array_unref(focus->steps);
    collection_clear(&focus->tiles);
    collection_clear(&focus->uses);
    snapshots_clear(&focus->snapshots);
}

static void start(void *focus)
{
    clear(focus);
    init(focus);
}

struct focus *focus_create(int64_t block, bool with_values, struct probes *probes)
{
    struct focus *focus = g_new(struct focus, 1);
    *focus = (struct focus){{.start = start,
                             .watch = {[WATCH_RUNNING] = open_step, [WATCH_RAN] = close_step},
                             .context = focus,
                             .timing = {.wants_block = is_in_focus, .context = focus}},
                            block,
                            with_values};
    init(focus);
    probes_add(probes, &focus->probe);
    return focus;
}

void focus_free(struct focus *focus)
{
    clear(focus);
    g_free(focus);
}

static json_t *buffers_json(const struct device *device)
{
    json_t *list = json_array();
    for (int space = 0; space < ON_CHIP_SPACES; space++)
        json_array_append_new(
            list, json_pack("{ss ss sb sI}", "label", space_label(space), "name", space_name(space),
                            "isSecond", space == SPACE_SECOND_VEC, "bytes",
                            (json_int_t)device->isa.buffer_bytes[space_buffer(space)]));
    return list;
}

static json_t *tiles_json(const struct focus *focus, struct sites *sites)
{
    json_t *list = json_array();
    for (guint i = 0; i < focus->tiles.list->len; i++) {
        const struct tile *tile = collected(&focus->tiles, i);
        json_array_append_new(
            list, json_pack("{si sI sI ss ss si si s[]}", "buffer", tile->space, "address",
                            (json_int_t)tile->address, "bytes", (json_int_t)tile->bytes, "dtype",
                            dtype_name(tile->dtype), "layout", layout_name(tile->layout), "rows",
                            tile->rows, "cols", tile->cols, "uses"));
    }
    for (guint i = 0; i < focus->uses.list->len; i++) {
        const struct use *use = collected(&focus->uses, i);
        json_array_append_new(
            json_object_get(json_array_get(list, (size_t)use->tile), "uses"),
            json_pack("[iis]", site_number(sites, use->site), (int)use->operand, use->name));
    }
    return list;
}

static json_t *step_json(const struct step *step, struct sites *sites)
{
    json_t *tiles = json_array();
    for (const struct step_tile *tile = step->tiles; tile < step->tiles + step->tile_count; tile++)
        json_array_append_new(tiles, json_pack("{si si ss si si ss si si}", "tile", tile->tile,
                                               "operand", tile->operand, "name", tile->name, "rows",
                                               tile->rows, "cols", tile->cols, "use",
                                               tile->mode & ACCESS_CLOBBER ? "scratch"
                                               : tile->mode & ACCESS_WRITE ? "written"
                                               : tile->mode & ACCESS_READ  ? "read"
                                                                           : "unused",
                                               "before", tile->before, "after", tile->after));
    return json_pack("{si si si so so}", "site", site_number(sites, step->site), "lane", step->lane,
                     "position", step->position, "operands", json_text(step->operands), "tiles",
                     tiles);
}

json_t *focus_json(const struct focus *focus, const struct device *device, struct sites *sites)
{
    json_t *steps = json_array();
    for (guint i = 0; i < focus->steps->len; i++)
        json_array_append_new(steps,
                              step_json(&g_array_index(focus->steps, struct step, i), sites));
    return json_pack("{sI sI sb sb so so so sO}", "block", (json_int_t)focus->block, "instructions",
                     (json_int_t)focus->instructions, "hasValues", focus->with_values, "lacksTiles",
                     focus->lacks_tiles, "buffers", buffers_json(device), "tiles",
                     tiles_json(focus, sites), "steps", steps, "snapshots", focus->snapshots.list);
}
