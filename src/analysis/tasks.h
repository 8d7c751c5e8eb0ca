/* Sharing long work between threads. */
#ifndef ANALYSIS_TASKS_H
#define ANALYSIS_TASKS_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/hooks.h"

enum { MAX_THREADS = 64 };

size_t tasks_available_threads(void);

/* False when memory runs out. Threads are numbered from 0. */
typedef bool (*task_function)(void *context, size_t thread, size_t task);
/* Calls `work` once for each task, from up to `threads` threads. `hooks` may be NULL. */
bool tasks_run(size_t tasks, size_t threads, task_function work, void *context,
               const work_hooks *hooks, tco_error *err);

#endif
