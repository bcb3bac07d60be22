/* The life of the checker, its launches and its blocks. */
#include "sim/check/check.h"

#include "sim/check/global.h"
#include "sim/record/signal.h"

struct checker *checker_create(const struct device *device, bool values)
{
    struct checker *checker = g_new0(struct checker, 1);
    checker->device = device;
    checker->values = values;
    g_mutex_init(&checker->chip_lock);
    return checker;
}

static void free_chip(struct chip *chip)
{
    slots_free(&chip->slots);
    undefined_free(&chip->undefined);
    for (int space = 0; space < ON_CHIP_SPACES; space++)
        ledger_free(&chip->elements[space].ledger);
    g_free(chip->site_counts);
    g_free(chip->found);
    g_free(chip->spots);
    g_free(chip);
}

static void free_block(struct checked_block *block)
{
    ledgers_free(&block->ledgers);
    order_free(&block->order);
    g_free(block);
}

void checker_destroy(struct checker *checker)
{
    if (!checker)
        return;
    for (struct chip *chip = checker->spare_chips, *next; chip; chip = next) {
        next = chip->next;
        free_chip(chip);
    }
    for (struct checked_block *block = checker->spare_blocks, *next; block; block = next) {
        next = block->next;
        free_block(block);
    }
    g_mutex_clear(&checker->chip_lock);
    g_free(checker);
}

struct checked_launch *check_open_launch(struct checker *checker, pto_kernel_kind kind,
                                         int64_t blocks)
{
    struct checked_launch *launch = g_new(struct checked_launch, 1);
    *launch = (struct checked_launch){checker, kind, blocks, checker->blocks_launched + 1,
                                      g_new0(bool, blocks)};
    checker->blocks_launched += (uint64_t)blocks;
    return launch;
}

struct footprint *check_close_launch(struct checked_launch *launch)
{
    struct footprint *footprint = footprint_of_ledgers(&launch->ledgers);
    g_free(launch->sealed);
    g_free(launch);
    return footprint;
}

struct checked_block *check_open_block(struct checked_launch *launch, int64_t index,
                                       struct diagnostics *diagnostics)
{
    struct checker *checker = launch->checker;
    struct checked_block *block =
        checker->spare_blocks ? checker->spare_blocks : g_new0(struct checked_block, 1);
    checker->spare_blocks = block->next;
    block->rules = &checker->device->sync;
    block->launch = launch;
    block->diagnostics = diagnostics;
    block->index = (uint32_t)index;
    block->values = checker->values;
    memset(block->overtaken, 0, sizeof block->overtaken);
    order_open(&block->order, launch->kind, launch->first_serial + (uint64_t)index);
    return block;
}

void block_take_chip(struct checked_block *block)
{
    struct checker *checker = block->launch->checker;
    g_mutex_lock(&checker->chip_lock);
    block->chip = checker->spare_chips;
    if (block->chip)
        checker->spare_chips = block->chip->next;
    g_mutex_unlock(&checker->chip_lock);
    if (!block->chip)
        block->chip = g_new0(struct chip, 1);
}

static void return_chip(struct checker *checker, struct chip *chip)
{
    slots_reset(&chip->slots);
    undefined_reset(&chip->undefined);
    chip->cures.count = chip->tenants.added = 0;
    for (int core = 0; core < MAX_CORES; core++)
        cache_clear(&chip->cache[core]);
    chip->has_elements = false;
    for (struct elements *of = chip->elements; of < chip->elements + ON_CHIP_SPACES; of++)
        if (of->last_epoch) {
            ledger_close(&of->ledger);
            of->last_epoch = 0;
        }

    g_mutex_lock(&checker->chip_lock);
    chip->next = checker->spare_chips;
    checker->spare_chips = chip;
    g_mutex_unlock(&checker->chip_lock);
}

void check_defer(struct checked_block *block, int lane)
{
    order_defer(&block->order, lane);
}

void check_either_first(struct checked_block *block, const struct record *first,
                        const struct record *second)
{
    struct epochs *least = &first->signal->clock.done, *most = &second->signal->clock.done;
    if (least->of[first->lane] > most->of[first->lane] && first->lane != second->lane)
        block->overtaken[lane_core(first->lane)] =
            (struct overtaking){first->site, second->site, first->lane, least->of[first->lane]};
    for (int i = 0; i < CLOCK_ENTRIES; i++) {
        uint32_t a = least->of[i], b = most->of[i];
        least->of[i] = MIN(a, b);
        most->of[i] = MAX(a, b);
    }
}

void check_end_block(struct checked_block *block, bool abandoned)
{
    if (!block->chip)
        return;
    for (int core = 0; !abandoned && core < block_cores(block->launch->kind); core++) {
        if (block->rules->flush_at_kernel_end)
            cache_flush(block, core, NULL);
        else
            cache_report_unflushed(block, core);
    }
    return_chip(block->launch->checker, g_steal_pointer(&block->chip));
}

void check_close_block(struct checked_launch *launch, struct checked_block *block)
{
    check_end_block(block, true);
    launch->sealed[block->index] = !block->order.signals_others;
    ledgers_clear(&block->ledgers);
    order_close(&block->order);
    block->next = launch->checker->spare_blocks;
    launch->checker->spare_blocks = block;
}
