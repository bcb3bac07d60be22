#include "sim/runtime/mailbox.h"

#include "sim/runtime/core.h"
#include "sim/runtime/queue.h"

enum {
    LETTER_BYTES = 512,   /* the largest write that leaves one */
    KEPT_LETTERS = 16384, /* by a launch */
    MOST_REPEATS = 16,    /* of one answer, once the word has changed */
    DIRTY_LINES = 64      /* past these a core's oldest line is written back by itself */
};

struct letter {
    struct access write;
    int64_t block;
    struct signal *signal;
    uint8_t left[]; /* the bytes after the write, run by run */
};

struct dirty_line {
    struct access written;
    const struct site *site;
};

/* What a core last heard of one word. */
struct answer {
    uint64_t bits;
    uint64_t letter;            /* the number of the one that it came from */
    bool is_stale;              /* a later one had written the word */
    uint64_t first_unread;      /* the core has waited for the word's letters before this one */
    uint64_t letters_end, news; /* the block's, at that time */
    int repeats;
};

struct post {
    int dirty_count;
    struct dirty_line dirty[DIRTY_LINES];

    bool polling;
    struct access word;
    pto_dtype dtype;
    uint64_t bits;
    uint64_t records_at_answer; /* the core's count */
    GHashTable *answers;        /* by address */
};

static struct post *post_of(struct core *core)
{
    if (!core->post)
        core->post = g_new0(struct post, 1);
    return core->post;
}

void post_destroy(struct post *post)
{
    g_clear_pointer(&post->answers, g_hash_table_unref);
    g_free(post);
}

bool mailbox_takes(const struct access *access, pto_dtype dtype)
{
    return access->space == SPACE_GM && (access->mode & ACCESS_WRITE) && !dtype_is_float(dtype) &&
           dtype_bits(dtype) >= 16 && region_bytes(&access->region) <= LETTER_BYTES;
}

static void send_letter(struct core *core, pto_pipe pipe, const struct site *site,
                        const struct access *write)
{
    struct launch *launch = core->block->launch;
    struct letter *letter = g_malloc(sizeof *letter + region_bytes(&write->region));
    letter->write = *write;
    letter->block = core->block->index;
    g_mutex_lock(&launch->lock);
    letter->signal = signal_new(&launch->signals, 1, true);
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
            send_letter(core, op->pipe, core->last_site, access);
}

static void write_back(struct core *core, int index)
{
    struct post *post = core->post;
    struct dirty_line line = post->dirty[index];
    post->dirty_count--;
    memmove(&post->dirty[index], &post->dirty[index + 1],
            (size_t)(post->dirty_count - index) * sizeof line);
    send_letter(core, PIPE_S, line.site, &line.written);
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
        struct region *written = &post->dirty[i].written.region;
        if (written->start - line.start >= line.run_bytes)
            continue;
        *written = region_around(written, &access->region, &line);
        return;
    }
    if (post->dirty_count == DIRTY_LINES)
        write_back(core, 0);
    post->dirty[post->dirty_count++] = (struct dirty_line){*access, core->last_site};
}

void mailbox_flush(struct core *core, const struct region *region)
{
    for (int i = core->post ? core->post->dirty_count - 1 : -1; i >= 0; i--) {
        struct region line = whole_line(core, core->post->dirty[i].written.region.start);
        if (!region || regions_meet(&line, region))
            write_back(core, i);
    }
}

uint64_t mailbox_poll(struct core *core, const struct access *word, pto_dtype dtype)
{
    struct post *post = post_of(core);
    if (!post->answers)
        post->answers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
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
        if (regions_meet(&writer->post->dirty[i].written.region, word))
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

void mailbox_post(struct block *block, struct letter *letter)
{
    const struct region *region = &letter->write.region;
    for (uint64_t run = 0; run < region->runs; run++)
        memcpy(letter->left + run * region->run_bytes,
               allocation_data(letter->write.allocation, region->start + run * region->pitch),
               region->run_bytes);
    g_queue_push_tail(&block->outbox, letter);
}

void mailbox_catch_up(struct block *block)
{
    block->horizon = block->launch->letters_posted + block->outbox.length;
    block->news++;
}

void mailbox_note_run(struct block *block, const struct record *record)
{
    block->news += record->op && record->op->locate;
    for (int i = 0; i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        block->news += access->space == SPACE_GM && (access->mode & ACCESS_WRITE) &&
                       regions_meet(&access->region, &block->polled);
    }
}

static struct letter *letter_at(const struct launch *launch, uint64_t number)
{
    return launch->letters->pdata[number % KEPT_LETTERS];
}

static uint64_t first_kept(const struct launch *launch)
{
    return launch->letters_posted - launch->letters->len;
}

void mailbox_collect(struct block *block)
{
    struct launch *launch = block->launch;
    for (struct letter *letter; (letter = g_queue_pop_head(&block->outbox));) {
        uint64_t number = launch->letters_posted++;
        block->letters_end = number + 1;
        if (number < KEPT_LETTERS) {
            g_ptr_array_add(launch->letters, letter);
            continue;
        }
        g_autofree struct letter *oldest = letter_at(launch, number);
        signal_release(oldest->signal);
        launch->letters->pdata[number % KEPT_LETTERS] = letter;
    }
}

/* The first letter from a number on that wrote the polled word, or the number of none yet. */
static uint64_t next_letter(const struct core *core, uint64_t from)
{
    const struct launch *launch = core->block->launch;
    for (uint64_t number = MAX(from, first_kept(launch)); number < launch->letters_posted; number++)
        if (regions_meet(&letter_at(launch, number)->write.region, &core->post->word.region))
            return number;
    return launch->letters_posted;
}

/* Where a letter has the polled word, or NULL if it wrote only a part. */
static const uint8_t *word_in(const struct letter *letter, const struct region *word)
{
    const struct region *region = &letter->write.region;
    uint64_t distance = word->start - region->start;
    return region_covers(region, word) ? letter->left + distance % region->pitch +
                                             distance / region->pitch * region->run_bytes
                                       : NULL;
}

/* The value comes from the last plain write and all atomic ones since. */
static void wait_for_writers(struct core *core, uint64_t first, uint64_t end)
{
    const struct launch *launch = core->block->launch;
    for (uint64_t number = end; number-- > MAX(first, first_kept(launch));) {
        const struct letter *letter = letter_at(launch, number);
        if (!regions_meet(&letter->write.region, &core->post->word.region))
            continue;
        letter->signal->holders += RECORD_HOLDS;
        queue_submit(core, &(struct task){.record = {.kind = RECORD_WAIT,
                                                     .lane = core_lane(core, PIPE_S),
                                                     .site = core->last_site,
                                                     .origin = SYNC_MAILBOX,
                                                     .signal = letter->signal},
                                          .serial = true});
        if (!(letter->write.mode & ACCESS_ATOMIC))
            return;
    }
}

/* A block knows of its own writes to the word. It hears one only if that is its latest letter:
 * otherwise it may have cleared the word with a large store, and told others so. */
static uint64_t past_own_writes(const struct core *core, uint64_t from, uint64_t unchecked)
{
    const struct block *block = core->block;
    uint64_t first = MAX(MAX(from, unchecked), first_kept(block->launch));
    for (uint64_t number = block->letters_end; number-- > first;) {
        const struct letter *letter = letter_at(block->launch, number);
        if (letter->block == block->index &&
            regions_meet(&letter->write.region, &core->post->word.region))
            return number + (number + 1 < block->letters_end);
    }
    return from;
}

/* The oldest value that the word can have for this core, after the last that it heard. */
static struct answer next_answer(const struct core *core, const struct answer *last,
                                 uint64_t bits_in_memory)
{
    const struct launch *launch = core->block->launch;
    uint64_t from = core->block->horizon, end = launch->letters_posted;
    if (last)
        from = MAX(from, last->is_stale ? last->letter + 1 : last->first_unread);
    from = past_own_writes(core, from, last ? last->letters_end : 0);
    struct answer answer = {bits_in_memory, next_letter(core, from), false, end};
    for (uint64_t next; (next = next_letter(core, answer.letter + 1)) < end; answer.letter = next) {
        const uint8_t *word = word_in(letter_at(launch, answer.letter), &core->post->word.region);
        if (word)
            return (struct answer){element_load(word, core->post->dtype, 0), answer.letter, true,
                                   answer.letter + 1};
    }
    return answer;
}

/* A core that has done some work since its last poll may be asking for another value, which the
 * last answer could satisfy too. One that spins, or keeps asking, must get on. */
static bool hears_again(const struct core *core, struct answer *last, bool spins,
                        uint64_t bits_in_memory)
{
    return (!last->is_stale && last->bits == bits_in_memory) ||
           (!spins && last->news == core->block->news && last->repeats++ < MOST_REPEATS);
}

static void give(struct core *core, uint64_t bits)
{
    core->post->bits = bits;
    core->post->records_at_answer = core->records;
    core->post->polling = false;
}

/* A poll that learns nothing leaves no record: its time is the wait of the poll that does. Nor do
 * the stale values that a loop spins through take time, since the chip would skip them. */
void mailbox_answer(struct core *core)
{
    struct post *post = core->post;
    struct block *block = core->block;
    const struct access *word = &post->word;
    void *address = (void *)(uintptr_t)word->region.start;
    struct answer *last = g_hash_table_lookup(post->answers, address);
    uint64_t bits =
        element_load(allocation_data(word->allocation, word->region.start), post->dtype, 0);
    bool spins = last && post->records_at_answer == core->records;
    if (last && hears_again(core, last, spins, bits)) {
        give(core, last->bits);
        return;
    }
    struct answer answer = next_answer(core, last, bits);
    if (!answer.is_stale && mailbox_unflushed_write(core))
        return;

    if (answer.letter < block->launch->letters_posted)
        block->horizon = answer.letter;
    if (last && last->bits == answer.bits) {
        answer.first_unread = last->first_unread;
    } else {
        wait_for_writers(core, last ? last->first_unread : 0, answer.first_unread);
        if (!spins || !answer.is_stale)
            queue_submit(core, &(struct task){.record = {.kind = RECORD_POLL,
                                                         .lane = core_lane(core, PIPE_S),
                                                         .site = core->last_site,
                                                         .accesses = word,
                                                         .access_count = 1}});
    }
    block->polled = region_is_empty(&block->polled)
                        ? word->region
                        : region_around(&block->polled, &word->region, &block->polled);
    block->progressed = true;
    answer.letters_end = block->letters_end;
    answer.news = ++block->news;
    g_hash_table_insert(post->answers, address, g_memdup2(&answer, sizeof answer));
    give(core, answer.bits);
}
