#include "sim/runtime/mailbox.h"

#include "sim/runtime/core.h"
#include "sim/runtime/queue.h"

enum {
    LETTER_BYTES = 512,   /* the largest write that leaves one */
    KEPT_LETTERS = 16384, /* by a launch */
    DIRTY_LINES = 64      /* past these a core's oldest line is written back by itself */
};

struct letter {
    struct region region;
    bool atomic;
    struct signal *signal;
};

struct dirty_line {
    struct region written;
    const struct site *site;
};

struct post {
    int dirty_count;
    struct dirty_line dirty[DIRTY_LINES];

    bool polling;
    struct access word;
    pto_dtype dtype;
    uint64_t bits;
    GHashTable *seen; /* the bits that each polled address last gave */
};

static struct post *post_of(struct core *core)
{
    if (!core->post)
        core->post = g_new0(struct post, 1);
    return core->post;
}

void post_destroy(struct post *post)
{
    g_clear_pointer(&post->seen, g_hash_table_unref);
    g_free(post);
}

bool mailbox_takes(const struct access *access, pto_dtype dtype)
{
    return access->space == SPACE_GM && (access->mode & ACCESS_WRITE) && !dtype_is_float(dtype) &&
           dtype_bits(dtype) >= 16 && region_bytes(&access->region) <= LETTER_BYTES;
}

static void send_letter(struct core *core, pto_pipe pipe, const struct site *site,
                        const struct region *region, bool atomic)
{
    struct launch *launch = core->block->launch;
    struct letter *letter = g_new(struct letter, 1);
    g_mutex_lock(&launch->lock);
    *letter = (struct letter){*region, atomic, signal_new(&launch->signals, 1, true)};
    g_mutex_unlock(&launch->lock);
    letter->signal->holders += RECORD_HOLDS;
    queue_submit(core, &(struct task){.record = {.kind = RECORD_SET,
                                                 .lane = core_lane(core, pipe),
                                                 .site = site,
                                                 .origin = SYNC_MAILBOX,
                                                 .signal = letter->signal},
                                      .letter = letter});
}

void mailbox_note_store(struct core *core, const struct op *op)
{
    for (const struct access *access = op->access; access < op->access + op->access_count; access++)
        if (mailbox_takes(access, op->view[access->view].dtype))
            send_letter(core, op->pipe, core->last_site, &access->region,
                        access->mode & ACCESS_ATOMIC);
}

static void write_back(struct core *core, int index)
{
    struct post *post = core->post;
    struct dirty_line line = post->dirty[index];
    post->dirty_count--;
    memmove(&post->dirty[index], &post->dirty[index + 1],
            (size_t)(post->dirty_count - index) * sizeof line);
    send_letter(core, PIPE_S, line.site, &line.written, false);
}

static struct region whole_line(const struct core *core, uint64_t address)
{
    uint64_t bytes = (uint64_t)core->machine->device->sync.scalar_cache_line_bytes;
    return region_span(address - address % bytes, bytes);
}

void mailbox_note_scalar_write(struct core *core, const struct access *access)
{
    struct post *post = post_of(core);
    struct region line = whole_line(core, access->region.start);
    for (int i = post->dirty_count - 1; i >= 0; i--) {
        struct region *written = &post->dirty[i].written;
        if (written->start - line.start >= line.run_bytes)
            continue;
        uint64_t start = MIN(written->start, access->region.start);
        *written =
            region_span(start, MAX(region_end(written), region_end(&access->region)) - start);
        return;
    }
    if (post->dirty_count == DIRTY_LINES)
        write_back(core, 0);
    post->dirty[post->dirty_count++] = (struct dirty_line){access->region, core->last_site};
}

void mailbox_flush(struct core *core, const struct region *region)
{
    for (int i = core->post ? core->post->dirty_count - 1 : -1; i >= 0; i--) {
        struct region line = whole_line(core, core->post->dirty[i].written.start);
        if (!region || regions_meet(&line, region))
            write_back(core, i);
    }
}

uint64_t mailbox_poll(struct core *core, const struct access *word, pto_dtype dtype)
{
    struct post *post = post_of(core);
    if (!post->seen)
        post->seen = g_hash_table_new(NULL, NULL);
    post->word = *word;
    post->dtype = dtype;
    post->polling = true;
    core_wait_for_turn(core);
    return post->bits;
}

bool mailbox_is_polling(const struct core *core)
{
    return core->post && core->post->polling;
}

static const struct site *unflushed_by(const struct core *writer, const struct region *word)
{
    for (int i = 0; writer->post && i < writer->post->dirty_count; i++)
        if (regions_meet(&writer->post->dirty[i].written, word))
            return writer->post->dirty[i].site;
    return NULL;
}

const struct site *mailbox_unflushed_write(const struct core *core)
{
    const GPtrArray *blocks = core->block->launch->blocks;
    for (guint b = 0; b < blocks->len; b++) {
        const struct block *block = blocks->pdata[b];
        for (const struct core *writer = block->cores; writer < block->cores + block->core_count;
             writer++) {
            const struct site *site = unflushed_by(writer, &core->post->word.region);
            if (site && writer != core)
                return site;
        }
    }
    return NULL;
}

void mailbox_collect(struct block *block)
{
    GQueue *letters = &block->launch->letters;
    while (!g_queue_is_empty(&block->outbox))
        g_queue_push_tail_link(letters, g_queue_pop_head_link(&block->outbox));
    while (letters->length > KEPT_LETTERS) {
        g_autofree struct letter *oldest = g_queue_pop_head(letters);
        signal_release(oldest->signal);
    }
}

/* The value comes from the last plain write and all atomic ones since. */
static void wait_for_writers(struct core *core)
{
    for (const GList *link = core->block->launch->letters.tail; link; link = link->prev) {
        const struct letter *letter = link->data;
        if (!regions_meet(&letter->region, &core->post->word.region))
            continue;
        letter->signal->holders += RECORD_HOLDS;
        queue_submit(core, &(struct task){.record = {.kind = RECORD_WAIT,
                                                     .lane = core_lane(core, PIPE_S),
                                                     .site = core->last_site,
                                                     .origin = SYNC_MAILBOX,
                                                     .signal = letter->signal},
                                          .serial = true});
        if (!letter->atomic)
            return;
    }
}

/* A poll that learns nothing leaves no record: its time is the wait of the poll that does. */
void mailbox_answer(struct core *core)
{
    struct post *post = core->post;
    const struct access *word = &post->word;
    void *address = (void *)(uintptr_t)word->region.start, *last_bits = NULL;
    post->bits =
        element_load(allocation_data(word->allocation, word->region.start), post->dtype, 0);
    bool is_news = !g_hash_table_lookup_extended(post->seen, address, NULL, &last_bits) ||
                   (uintptr_t)last_bits != post->bits;
    if (is_news && mailbox_unflushed_write(core))
        return;

    post->polling = false;
    if (!is_news)
        return;
    g_hash_table_insert(post->seen, address, (void *)(uintptr_t)post->bits);
    wait_for_writers(core);
    queue_submit(core, &(struct task){.record = {.kind = RECORD_POLL,
                                                 .lane = core_lane(core, PIPE_S),
                                                 .site = core->last_site,
                                                 .accesses = word,
                                                 .access_count = 1}});
}
