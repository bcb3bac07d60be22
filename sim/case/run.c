#include "sim/case/run.h"

#include "sim/case/tensors.h"
#include "sim/explain/explainer.h"
#include "sim/host/host.h"

#include <acl/acl.h>
#include <ptosim/tensor.h>

struct run {
    const struct case_file *spec;
    const struct program *program;
    const struct run_options *options;
    struct machine_options machine; /* of the present attempt */
    struct tensors tensors;
    struct reference *reference;
    struct explainer *explainer; /* or NULL */
};

static void *pack_arguments(const struct run *run, const struct bound_launch *bound)
{
    char *packed = g_memdup2(bound->packed, bound->kernel->argument_bytes);
    for (int place = 0; bound->kernel->parameters[place].name; place++) {
        int index = bound->tensor[place];
        if (index == NO_TENSOR)
            continue;
        const pto_parameter *parameter = &bound->kernel->parameters[place];
        const struct shape *shape = &case_argument_at(run->spec, (guint)index)->shape;
        void *pointer = (void *)run->tensors.allocations[index]->pointer;
        if (parameter->kind == PTO_OPERAND_POINTER)
            *(void **)(packed + parameter->offset) = pointer;
        else
            *(pto_tensor *)(packed + parameter->offset) =
                PTO_TENSOR(pointer, shape->dtype, case_rows(shape), case_cols(shape));
    }
    return packed;
}

/* `ends` has an event for each launch that another waits for. */
static aclError queue_launch(const struct run *run, guint index, aclrtStream stream,
                             const aclrtEvent *ends)
{
    const struct case_launch *launch = case_launch_at(run->spec, index);
    const struct bound_launch *bound = &run->program->launches[index];
    aclError code = ACL_SUCCESS;
    for (guint i = 0; !code && i < launch->after->len; i++)
        code = aclrtStreamWaitEvent(stream, ends[g_array_index(launch->after, guint, i)]);
    g_autofree void *packed = pack_arguments(run, bound);
    if (!code)
        code = pto_launch(bound->kernel, bound->blocks, stream, packed, run->spec->path,
                          launch->node->line);
    return !code && ends[index] ? aclrtRecordEvent(ends[index], stream) : code;
}

static bool run_launches(const struct run *run, GError **error)
{
    const struct case_file *spec = run->spec;
    /* The first is the default stream. */
    g_autofree aclrtStream *streams = g_new0(aclrtStream, spec->streams);
    g_autofree aclrtEvent *ends = g_new0(aclrtEvent, spec->launches->len);
    aclError code = ACL_SUCCESS;
    for (int i = 1; !code && i < spec->streams; i++)
        code = aclrtCreateStream(&streams[i]);
    for (guint i = 0; i < spec->launches->len; i++) {
        const GArray *after = case_launch_at(spec, i)->after;
        for (guint wait = 0; !code && wait < after->len; wait++)
            if (!ends[g_array_index(after, guint, wait)])
                code = aclrtCreateEvent(&ends[g_array_index(after, guint, wait)]);
    }
    for (guint i = 0; !code && i < spec->launches->len; i++)
        code = queue_launch(run, i, streams[case_launch_at(spec, i)->stream], ends);

    /* A fault fails the calls after it, and is in the log. */
    aclError waited = aclrtSynchronizeDevice();
    return (!code && !waited) || host_log()->needs_values ||
           diagnostics_first_error(&host_log()->diagnostics) ||
           file_fail(error, spec->path, "%s", aclGetRecentErrMsg());
}

/* end_attempt follows, whatever it returns. */
static bool attempt(struct run *run, GError **error)
{
    host_start(run->spec->device, &run->machine);
    if (!tensors_place(&run->tensors, run->spec, &run->machine, error))
        return false;
    if (run->program->reference && !run->reference && !run->options->machine.timing_only &&
        !(run->reference =
              reference_start(run->spec, run->program, run->tensors.allocations, error)))
        return false;
    return run_launches(run, error);
}

static void end_attempt(struct run *run)
{
    tensors_clear(&run->tensors);
    aclFinalize();
}

static bool has_race_in_memory(const struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics_count(diagnostics); i++) {
        const struct diagnostic *diagnostic = diagnostics_at(diagnostics, i);
        if (diagnostic->code == FAULT_RACE && diagnostic->space == SPACE_GM)
            return true;
    }
    return false;
}

/* Changes the options if the attempt must be made again. */
static bool plan_repeat(struct run *run)
{
    const struct run_log *log = host_log();
    if (run->machine.timing_only && log->needs_values) {
        run->machine.timing_only = false;
        return true;
    }
    /* Host threads race where blocks do. One thread gives the same bytes each time. */
    if (run->machine.threads != 1 && !run->machine.timing_only &&
        has_race_in_memory(&log->diagnostics)) {
        run->machine.threads = 1;
        return true;
    }
    return false;
}

static enum run_status status_of(const struct case_result *result)
{
    if (diagnostics_first_error(&result->log.diagnostics))
        return RUN_FAULT;
    for (guint i = 0; i < result->outputs->len; i++)
        if (g_array_index(result->outputs, struct output_result, i).mismatches)
            return RUN_MISMATCH;
    return RUN_PASS;
}

/* The runtime's own ends with aclFinalize. */
static struct run_log take_log(void)
{
    struct run_log *own = (struct run_log *)host_log(), log = *own;
    own->diagnostics = (struct diagnostics){0};
    log.tasks = g_array_copy(own->tasks);
    own->profile = profile_create();
    return log;
}

static bool take_outputs(const struct run *run, struct case_result *result, GError **error)
{
    double limit_seconds = run->machine.limit_seconds ?: DEFAULT_LIMIT_SECONDS;
    return (!run->reference || reference_wait(run->reference, limit_seconds, error)) &&
           tensors_judge(&run->tensors, run->reference, !run->machine.no_check, result->outputs,
                         error) &&
           (!run->options->save || tensors_save(&run->tensors, error));
}

static struct case_result *conclude(const struct run *run, GError **error)
{
    g_autoptr(case_result) result = g_new(struct case_result, 1);
    bool timing_only = run->options->machine.timing_only;
    *result =
        (struct case_result){.spec = run->spec,
                             .kernel = run->program->launches[0].kernel->name,
                             .blocks = run->program->launches[0].blocks,
                             .log = take_log(),
                             .outputs = g_array_new(false, false, sizeof(struct output_result)),
                             .timing_only = timing_only,
                             .needed_values = timing_only && !run->machine.timing_only};
    if (run->explainer)
        result->explanation = explainer_finish(run->explainer, result->log.profile);
    if (!timing_only && !result->log.stopped && !take_outputs(run, result, error))
        return NULL;
    result->status = status_of(result);
    return g_steal_pointer(&result);
}

struct case_result *case_run(const struct case_file *spec, const struct program *program,
                             const struct run_options *options, GError **error)
{
    if (options->save && !options->machine.timing_only && !tensors_can_save(spec, error))
        return NULL;
    struct run run = {spec, program, options, options->machine};
    if (options->explain) {
        run.explainer = explainer_create(spec->device);
        probes_add(&run.machine.probes, explainer_probe(run.explainer));
    }
    bool ran;
    while ((ran = attempt(&run, error)) && plan_repeat(&run))
        end_attempt(&run);
    struct case_result *result = ran ? conclude(&run, error) : NULL;
    end_attempt(&run);
    reference_free(run.reference);
    explainer_destroy(run.explainer);
    return result;
}
