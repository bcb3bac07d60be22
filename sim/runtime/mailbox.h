/* What pto_poll sees. Each small write of integers to global memory leaves a letter with a signal,
 * and a poll that reads the write waits on that signal. Polls are answered in the serial phase.
 *
 * Were a poll to read memory, a writer that happened to be ahead would order more than the loop
 * asks for, and hide its races. So letters are numbered, and a block hears them one by one. Its
 * horizon is the number that it has reached: no other block's later letter is ordered before its
 * next poll. */
#ifndef SIM_RUNTIME_MAILBOX_H
#define SIM_RUNTIME_MAILBOX_H

#include "sim/runtime/state.h"

struct letter;

/* Whether a write is one that leaves a letter. */
bool mailbox_takes(const struct access *access, pto_dtype dtype);
/* After such an op is issued. */
void mailbox_note_store(struct core *core, const struct op *op);
/* A scalar write leaves its letter when its line is flushed. NULL flushes all lines. */
void mailbox_note_scalar_write(struct core *core, const struct access *access);
void mailbox_flush(struct core *core, const struct region *region);

/* The letter's write has run. */
void mailbox_post(struct block *block, struct letter *letter);
/* The block meets others, so any letter so far may be ordered before its next poll. */
void mailbox_catch_up(struct block *block);
/* For each record of a block that has polled: it may write a polled word. */
void mailbox_note_run(struct block *block, const struct record *record);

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
