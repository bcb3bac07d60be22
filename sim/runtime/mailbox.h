/* What pto_poll sees. Each small write of integers to global memory leaves a letter with a signal,
 * and a poll that reads the write waits on that signal. Polls are answered in the serial phase. */
#ifndef SIM_RUNTIME_MAILBOX_H
#define SIM_RUNTIME_MAILBOX_H

#include "sim/runtime/state.h"

/* Whether a write is one that leaves a letter. */
bool mailbox_takes(const struct access *access, pto_dtype dtype);
/* After such an op is issued. */
void mailbox_note_store(struct core *core, const struct op *op);
/* A scalar write leaves its letter when its line is flushed. NULL flushes all lines. */
void mailbox_note_scalar_write(struct core *core, const struct access *access);
void mailbox_flush(struct core *core, const struct region *region);

/* Pauses the core until the word's bits can be given. */
uint64_t mailbox_poll(struct core *core, const struct access *word, pto_dtype dtype);
bool mailbox_is_polling(const struct core *core);
/* The unflushed write that keeps a polling core waiting, or NULL. */
const struct site *mailbox_unflushed_write(const struct core *core);

/* In the serial phase: first collect from every block, then answer. */
void mailbox_collect(struct block *block);
void mailbox_answer(struct core *core);

void post_destroy(struct post *post);

#endif
