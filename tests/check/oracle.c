#include "tests/check/oracle.h"

#include "sim/record/signal.h"

/* An edge says that one node is complete before another starts. */
struct node {
    struct party party;
    guint number;
    GPtrArray *after;
    /* Scalar reads that were made before it was issued. */
    GPtrArray *issued_after;
    /* An instruction with a scalar phase starts after it, and so does the rest of its lane. */
    struct node *scalar_phase, *start;
    uint64_t *ancestors, *likely_ancestors;
};

struct use {
    const struct node *node;
    struct access access;
    int atomic_operation;
};

struct lane_notes {
    GQueue unrun;
    GPtrArray *works; /* by position */
    GPtrArray *loose; /* what no set or barrier has gathered yet */
    struct node *gathered, *gate, *last_read;
};

struct oracle {
    struct probe probe;
    GMutex lock;
    GPtrArray *nodes, *run;
    GArray *uses;
    GHashTable *lanes, *sets;
};

static void free_node(void *data)
{
    struct node *node = data;
    g_ptr_array_unref(node->after);
    g_ptr_array_unref(node->issued_after);
    g_free(node->ancestors);
    g_free(node->likely_ancestors);
    g_free(node);
}

static void free_lane(void *data)
{
    struct lane_notes *lane = data;
    g_queue_clear(&lane->unrun);
    g_ptr_array_unref(lane->works);
    g_ptr_array_unref(lane->loose);
    g_free(lane);
}

static struct lane_notes *notes_of(struct oracle *oracle, int64_t block, int lane)
{
    void *key = GSIZE_TO_POINTER(block * LANE_COUNT + lane);
    struct lane_notes *notes = g_hash_table_lookup(oracle->lanes, key);
    if (!notes) {
        notes = g_new0(struct lane_notes, 1);
        notes->works = g_ptr_array_new();
        notes->loose = g_ptr_array_new();
        g_hash_table_insert(oracle->lanes, key, notes);
    }
    return notes;
}

static int scalar_lane_of(int lane)
{
    return lane_of(lane_core(lane), PIPE_S);
}

static void add_edge(GPtrArray *edges, struct node *from)
{
    if (from)
        g_ptr_array_add(edges, from);
}

static struct node *add_node(struct oracle *oracle, int64_t block, int lane,
                             const struct site *site)
{
    struct node *node = g_new(struct node, 1);
    *node = (struct node){.party = {site, block, lane},
                          .number = oracle->nodes->len,
                          .after = g_ptr_array_new(),
                          .issued_after = g_ptr_array_new()};
    g_ptr_array_add(oracle->nodes, node);
    const struct lane_notes *scalar = notes_of(oracle, block, scalar_lane_of(lane));
    add_edge(node->after, notes_of(oracle, block, lane)->gate);
    add_edge(node->after, scalar->gate);
    add_edge(node->issued_after, scalar->last_read);
    return node;
}

static void follow_lane(struct node *node, const struct lane_notes *lane)
{
    add_edge(node->after, lane->gathered);
    g_ptr_array_extend(node->after, lane->loose, NULL, NULL);
}

static void gather_lane(struct node *node, struct lane_notes *lane)
{
    follow_lane(node, lane);
    g_ptr_array_set_size(lane->loose, 0);
    lane->gathered = node;
}

static bool has_scalar_phase(const struct record *record)
{
    for (int i = 0; i < record->access_count; i++)
        if (record->accesses[i].mode & ACCESS_SCALAR)
            return true;
    return false;
}

static void note_work(struct oracle *oracle, struct node *node, const struct record *record)
{
    int64_t block = node->party.block;
    struct lane_notes *lane = notes_of(oracle, block, record->lane);
    struct lane_notes *scalar = notes_of(oracle, block, scalar_lane_of(record->lane));
    if (has_scalar_phase(record)) {
        node->scalar_phase = add_node(oracle, block, scalar_lane_of(record->lane), record->site);
        gather_lane(node->scalar_phase, scalar);
        scalar->last_read = node->scalar_phase;
        lane->gate = node->start = add_node(oracle, block, record->lane, record->site);
        add_edge(node->start->after, node->scalar_phase);
        add_edge(node->after, node->start);
    }
    if (lane == scalar) {
        gather_lane(node, lane);
        scalar->last_read = node;
    } else {
        g_ptr_array_add(lane->loose, node);
    }
    if (record->kind != RECORD_WORK)
        return;
    g_ptr_array_add(lane->works, node);
    node->party.position = lane == scalar ? 0 : lane->works->len;
}

static void note_sync(struct oracle *oracle, struct node *node, const struct record *record)
{
    int64_t block = node->party.block;
    struct lane_notes *lane = notes_of(oracle, block, record->lane);
    if (record->kind == RECORD_SET && record->origin == SYNC_MAILBOX &&
        lane_pipe(record->lane) != PIPE_S)
        add_edge(node->after, lane->works->pdata[lane->works->len - 1]);
    else if (record->kind == RECORD_SET || record->kind == RECORD_BARRIER)
        gather_lane(node, lane);

    if (record->kind == RECORD_WAIT_EVENT) {
        const GPtrArray *works = notes_of(oracle, block, (int)record->event.lane)->works;
        for (guint i = 0; i < record->event.position; i++)
            add_edge(node->after, works->pdata[i]);
    }
    for (int other = 0; record->kind == RECORD_BARRIER_ALL && other < LANE_COUNT; other++)
        if (lane_core(other) == lane_core(record->lane)) {
            follow_lane(node, notes_of(oracle, block, other));
            add_edge(node->after, notes_of(oracle, block, other)->gate);
        }
    if (record->kind != RECORD_SET)
        lane->gate = node;
}

static void on_issued(void *context, const struct watched_block *watched,
                      const struct record *record)
{
    int64_t block = watched->index;
    struct oracle *oracle = context;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&oracle->lock);
    struct node *node = add_node(oracle, block, record->lane, record->site);
    g_queue_push_tail(&notes_of(oracle, block, record->lane)->unrun, node);
    if (record->kind == RECORD_WORK || record->kind == RECORD_SCALAR)
        note_work(oracle, node, record);
    else if (record->kind <= RECORD_BARRIER_ALL && record->origin != SYNC_UNIT_FLAG)
        note_sync(oracle, node, record);
}

static void on_ran(void *context, const struct watched_block *watched, const struct record *record)
{
    int64_t block = watched->index;
    struct oracle *oracle = context;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&oracle->lock);
    struct node *node = g_queue_pop_head(&notes_of(oracle, block, record->lane)->unrun);
    add_edge(oracle->run, node->scalar_phase);
    add_edge(oracle->run, node->start);
    add_edge(oracle->run, node);

    if (record->signal && record->origin != SYNC_UNIT_FLAG) {
        if (record->kind == RECORD_SET && record->signal->sets_run == 0)
            g_hash_table_insert(oracle->sets, record->signal, g_ptr_array_new());
        GPtrArray *sets = g_hash_table_lookup(oracle->sets, record->signal);
        if (record->kind == RECORD_SET)
            g_ptr_array_add(sets, node);
        else
            g_ptr_array_extend(node->after, sets, NULL, NULL);
    }
    bool touches = record->kind == RECORD_WORK || record->kind == RECORD_SCALAR;
    for (int i = 0; touches && i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        struct use use = {access->mode & ACCESS_SCALAR ? node->scalar_phase : node, *access,
                          record->op ? record->op->option[GROUP_ATOMIC] : 0};
        g_array_append_val(oracle->uses, use);
    }
}

struct oracle *oracle_create(void)
{
    struct oracle *oracle = g_new0(struct oracle, 1);
    oracle->probe = (struct probe){.watch = {[WATCH_ISSUED] = on_issued, [WATCH_RAN] = on_ran},
                                   .context = oracle};
    oracle->nodes = g_ptr_array_new_with_free_func(free_node);
    oracle->run = g_ptr_array_new();
    oracle->uses = g_array_new(false, false, sizeof(struct use));
    oracle->lanes = g_hash_table_new_full(NULL, NULL, NULL, free_lane);
    oracle->sets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_mutex_init(&oracle->lock);
    return oracle;
}

void oracle_destroy(struct oracle *oracle)
{
    g_ptr_array_unref(oracle->nodes);
    g_ptr_array_unref(oracle->run);
    g_array_unref(oracle->uses);
    g_hash_table_unref(oracle->lanes);
    g_hash_table_unref(oracle->sets);
    g_mutex_clear(&oracle->lock);
    g_free(oracle);
}

const struct probe *oracle_probe(struct oracle *oracle)
{
    return &oracle->probe;
}

/* ---- Judging ---- */

static void inherit(uint64_t *into, const uint64_t *from, const struct node *parent, guint words)
{
    for (guint i = 0; i < words; i++)
        into[i] |= from[i];
    into[parent->number / 64] |= UINT64_C(1) << parent->number % 64;
}

/* The order of running is one in which every edge points forward. */
static void close_transitively(struct oracle *oracle, const struct sync_rules *rules)
{
    guint words = oracle->nodes->len / 64 + 1;
    for (guint n = 0; n < oracle->nodes->len; n++) {
        struct node *node = oracle->nodes->pdata[n];
        node->ancestors = g_new0(uint64_t, words);
        node->likely_ancestors = g_new0(uint64_t, words);
        const GPtrArray *works = notes_of(oracle, node->party.block, node->party.lane)->works;
        if (node->party.position > 1 && rules->order[lane_pipe(node->party.lane)] == PIPE_ORDERED)
            add_edge(node->after, works->pdata[node->party.position - 2]);
    }
    for (guint n = 0; n < oracle->run->len; n++) {
        struct node *node = oracle->run->pdata[n];
        for (guint i = 0; i < node->after->len; i++) {
            const struct node *parent = node->after->pdata[i];
            inherit(node->ancestors, parent->ancestors, parent, words);
            inherit(node->likely_ancestors, parent->likely_ancestors, parent, words);
        }
        for (guint i = 0; i < node->issued_after->len; i++) {
            const struct node *parent = node->issued_after->pdata[i];
            inherit(node->likely_ancestors, parent->likely_ancestors, parent, words);
        }
    }
}

static bool holds(const uint64_t *ancestors, const struct node *node)
{
    return ancestors[node->number / 64] >> node->number % 64 & 1;
}

static bool share_a_byte(const struct region *a, const struct region *b)
{
    uint64_t b_end = b->start + b->runs * b->pitch;
    if (a->start >= b_end || b->start >= a->start + a->runs * a->pitch)
        return false;
    for (uint64_t run = 0; run < a->runs; run++)
        for (uint64_t i = 0, byte = a->start + run * a->pitch; i < a->run_bytes; i++, byte++)
            if (byte >= b->start && byte < b_end && (byte - b->start) % b->pitch < b->run_bytes)
                return true;
    return false;
}

static bool on_one_lane(const struct node *a, const struct node *b)
{
    return a->party.block == b->party.block && a->party.lane == b->party.lane;
}

static bool conflict(const struct use *a, const struct use *b)
{
    unsigned either = a->access.mode | b->access.mode, both = a->access.mode & b->access.mode;
    if (a->access.space != b->access.space || !(either & (ACCESS_WRITE | ACCESS_CLOBBER)) ||
        (a->access.space != SPACE_GM && a->node->party.block != b->node->party.block))
        return false;
    if (a->node == b->node || a->node->scalar_phase == b->node ||
        holds(b->node->ancestors, a->node))
        return false;
    return !(both & ACCESS_UNIT_FLAG) &&
           !((both & ACCESS_ATOMIC) && a->atomic_operation == b->atomic_operation) &&
           !((b->access.mode & ACCESS_IN_ORDER) && on_one_lane(a->node, b->node)) &&
           share_a_byte(&a->access.region, &b->access.region);
}

static enum severity severity_of(const struct use *a, const struct use *b,
                                 const struct sync_rules *rules)
{
    pto_pipe pipe = lane_pipe(a->node->party.lane);
    bool likely_ordered =
        pipe == PIPE_S
            ? !(a->access.mode & ACCESS_WRITE) && holds(b->node->likely_ancestors, a->node)
            : on_one_lane(a->node, b->node) && rules->order[pipe] == PIPE_DOUBTFUL;
    return likely_ordered ? SEVERITY_WARNING : SEVERITY_ERROR;
}

GArray *oracle_take_races(struct oracle *oracle, const struct sync_rules *rules)
{
    GArray *races = g_array_new(false, false, sizeof(struct oracle_race));
    close_transitively(oracle, rules);
    const struct use *uses = (const struct use *)oracle->uses->data;
    for (const struct use *b = uses; b < uses + oracle->uses->len; b++)
        for (const struct use *a = uses; a < b; a++)
            if (conflict(a, b)) {
                struct oracle_race race = {a->node->party, b->node->party, severity_of(a, b, rules),
                                           a->access.space};
                g_array_append_val(races, race);
            }

    g_ptr_array_set_size(oracle->nodes, 0);
    g_ptr_array_set_size(oracle->run, 0);
    g_array_set_size(oracle->uses, 0);
    g_hash_table_remove_all(oracle->lanes);
    g_hash_table_remove_all(oracle->sets);
    return races;
}
