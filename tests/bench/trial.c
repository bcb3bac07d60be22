#include "tests/bench/trial.h"

#include "isa/instruction.h"
#include "sim/trace/trace.h"
#include "tests/bench/bench.h"

#include <fcntl.h>
#include <ptosim/kernel.h>
#include <unistd.h>

/* What the kernels of the present trial read. */
static struct {
    const struct trial *trial;
    const struct device *device;
    const char *mnemonic;
    struct operands operands;
    void *ring;
} plan;

static void repeat_instruction(int64_t count)
{
    struct operands operands = plan.operands;
    operands_load(&operands);
    void *pointers[MAX_OPERANDS + 1] = {0};
    uint64_t kinds = 0;
    for (int i = 0; i < operands.count; i++) {
        pointers[i] = &operands.each[i].tile;
        kinds |= (uint64_t)operands.each[i].kind << 4 * i;
    }
    for (int64_t i = 0; i < count; i++) {
        pto_event done = pto_issue(plan.mnemonic, __FILE__, __LINE__, kinds, pointers);
        pto_pipe pipe = lane_pipe((int)done.lane);
        if (plan.device->sync.order[pipe] != PIPE_ORDERED)
            pipe_barrier(pipe);
    }
}

PTO_KERNEL(repeat_on_vector, PTO_VECTOR, (int64_t, count))
{
    repeat_instruction(count);
}

PTO_KERNEL(repeat_on_cube, PTO_CUBE, (int64_t, count))
{
    repeat_instruction(count);
}

/* With `by_tensor`, slots change hands and no data moves. */
PTO_KERNEL(repeat_transfer, PTO_MIXED, (int64_t, count), (bool, by_tensor))
{
    int64_t rows = plan.trial->size.rows, cols = plan.trial->size.cols;
    pto_fifo fifo = {PTO_CUBE_TO_VECTOR, .slots = 2, .slot_bytes = (int32_t)(rows * cols * 4),
                     .ring = plan.ring};
    struct operands operands = plan.operands;
    if (pto_is_cube())
        operands_load(&operands);
    pto_tile tile =
        pto_is_cube() ? operands.each[0].tile : PTO_TILE(PTO_VEC, PTO_F32, rows / 2, cols);
    pto_tensor slot = PTO_TENSOR(NULL, PTO_F32, pto_rows(tile), cols);
    for (int64_t i = 0; i < count; i++) {
        if (pto_is_cube() && by_tensor) {
            TALLOC(fifo, slot, PTO_SPLIT_ROWS);
            TPUSH(fifo, slot, PTO_SPLIT_ROWS);
        } else if (pto_is_cube()) {
            TPUSH(fifo, tile, PTO_SPLIT_ROWS);
        } else if (by_tensor) {
            TPOP(fifo, slot, PTO_SPLIT_ROWS);
            TFREE(fifo, slot, PTO_SPLIT_ROWS);
        } else {
            TPOP(fifo, tile, PTO_SPLIT_ROWS);
            pipe_barrier(PIPE_MTE2);
        }
    }
}

static const struct instruction *first_instruction(const struct recipe *recipe)
{
    g_autofree char *mnemonic = g_strndup(recipe->name, strcspn(recipe->name, " +"));
    const struct instruction *instruction = instruction_find(mnemonic);
    if (!instruction)
        give_up("there is no instruction %s", mnemonic);
    return instruction;
}

static uint32_t types_on(const struct recipe *recipe, const char *device)
{
    return instruction_types(first_instruction(recipe), &bench_device(device)->isa) &
           (recipe->types ? recipe->types : ANY_TYPE);
}

uint32_t recipe_types(const struct recipe *recipe)
{
    return types_on(recipe, options.device) | types_on(recipe, "a5");
}

static void begin(const struct trial *trial, struct machine_options machine)
{
    const struct recipe *recipe = trial->recipe;
    bool suits = types_on(recipe, options.device) >> trial->dtype & 1 && !(recipe->traits & ON_A5);
    plan.trial = trial;
    plan.device = bench_device(suits ? options.device : "a5");
    plan.mnemonic = first_instruction(recipe)->mnemonic;
    machine.threads = 1;
    host_start(plan.device, &machine);
    operands_make(&plan.operands, recipe->operands, trial->dtype, trial->size);
    if (recipe->traits & IN_FIFO)
        wait_for(
            aclrtMalloc(&plan.ring, 2 * (size_t)plan.operands.bytes, ACL_MEM_MALLOC_HUGE_FIRST));
}

static aclError launch(const struct recipe *recipe, int64_t count)
{
    if (recipe->traits & IN_FIFO)
        return PTO_LAUNCH(repeat_transfer, 1, NULL, count,
                          g_str_has_prefix(recipe->name, "TALLOC"));
    if (recipe->traits & ON_CUBE)
        return PTO_LAUNCH(repeat_on_cube, 1, NULL, count);
    return PTO_LAUNCH(repeat_on_vector, 1, NULL, count);
}

/* Returns the fault, or NULL. */
static const char *run(const struct recipe *recipe, int64_t count)
{
    if (!(recipe->traits & PRINTS))
        return fault_after(launch(recipe, count));
    int kept = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    const char *fault = fault_after(launch(recipe, count));
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(nowhere);
    return fault;
}

static double time_run(const void *context, int64_t count)
{
    const struct recipe *recipe = context;
    double start = now_seconds();
    const char *fault = run(recipe, count);
    if (fault)
        give_up("%s: %s", recipe->name, fault);
    return now_seconds() - start;
}

struct trial_result trial_time(const struct trial *trial)
{
    begin(trial, (struct machine_options){0});
    struct trial_result result = {run(trial->recipe, 2), .bytes = plan.operands.bytes};
    if (!result.fault)
        result.seconds = seconds_per_repeat(time_run, trial->recipe);
    aclFinalize();
    return result;
}

static void digest_writes(void *context, const struct watched_block *block G_GNUC_UNUSED,
                          const struct record *record)
{
    uint64_t *digest = context;
    for (int i = 0; record->kind == RECORD_WORK && i < record->access_count; i++) {
        const struct access *access = &record->accesses[i];
        const struct view *view = &record->op->view[access->view];
        const struct region *region = &access->region;
        const uint8_t *first = view->data + (region->start - view->address);
        for (uint64_t run = 0; access->mode & ACCESS_WRITE && run < region->runs; run++)
            *digest = *digest * 31 + trace_digest(first + run * region->pitch, region->run_bytes);
    }
}

struct trial_result trial_digest(const struct trial *trial)
{
    struct trial_result result = {0};
    struct probe probe = {.watch[WATCH_RAN] = digest_writes, .context = &result.digest};
    struct machine_options machine = {0};
    probes_add(&machine.probes, &probe);
    begin(trial, machine);
    result.fault = run(trial->recipe, 2);
    aclFinalize();
    return result;
}
