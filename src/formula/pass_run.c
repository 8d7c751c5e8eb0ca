/* Running a planned pass. */
#include <stdlib.h>
#include <string.h>

#include "formula/kernel.h"
#include "formula/pass.h"

enum { BLOCK_ROWS = 256 };

/* Where a term's values are during a block: in a register, or at the block's place in a column. */
typedef struct {
    double *data;
    size_t step;
    size_t last_use;
    size_t fetched;  /* the start of the last block that was asked for ahead */
    bool is_uniform; /* a column that has had only `value` so far, and stays at its first block */
    double value;
} operand_place;

typedef struct {
    operand_place *places; /* by term */
    double **spare;
    size_t spare_count, width;
    arena *memory;
} registers;

static bool place_uniform(registers *pool, operand_place *at, double value)
{
    at->data = arena_alloc(pool->memory, pool->width, sizeof *at->data);
    if (at->data != NULL) {
        kernel_fill(at->data, value, pool->width);
    }
    return at->data != NULL;
}

/* Registers are reused after their last reader, so that a block's work stays in the cache. */
static bool place_terms(const pass *work, registers *pool)
{
    bool ok = true;
    const slot *slots = work->values->slots;
    for (size_t i = 0; i < work->count * 3; i++) {
        pool->places[work->instructions[i / 3].args[i % 3]].last_use = i;
    }
    for (size_t i = 0; i < work->count; i++) {
        const instruction *step = &work->instructions[i];
        operand_place *result = &pool->places[step->id];
        if (slots[step->id].ready) {
            *result = (operand_place){.data = slots[step->id].storage, .step = 1};
        } else if (pool->spare_count > 0) {
            result->data = pool->spare[--pool->spare_count];
        } else {
            ok = ok && place_uniform(pool, result, 0);
        }
        for (size_t k = 0; k < 3; k++) {
            const slot *argument = &slots[step->args[k]];
            operand_place *at = &pool->places[step->args[k]];
            if (!argument->ready && at->last_use == i * 3 + k) {
                pool->spare[pool->spare_count++] = at->data;
            } else if (argument->ready && argument->values.column != NULL) {
                *at = (operand_place){.data = (double *)argument->values.column, .step = 1};
            } else if (at->data == NULL) {
                ok = ok && place_uniform(pool, at, argument->values.value);
            }
        }
    }
    return ok;
}

/* Until a block of a column has a second value, the rest of its storage is left untouched. */
static void watch_uniform(operand_place *at, size_t start, size_t count)
{
    at->value = start == 0 ? at->data[0] : at->value;
    at->is_uniform = kernel_all_are(at->data, at->value, count);
    if (!at->is_uniform) {
        memmove(at->data + start, at->data, count * sizeof *at->data);
        kernel_fill(at->data, at->value, start);
        at->step = 1;
    }
}

/* Every term that the column holds becomes one value. */
static void settle_uniform(frame *values, const operand_place *at)
{
    for (slot *next = values->slots; next < values->slots + values->graph->count; next++) {
        if (next->ready && next->values.column == at->data) {
            next->values = (series){.value = at->value};
        }
    }
}

/* A pass reads too many columns, each for too short a time, for the processor to see ahead. */
static void fetch_block(operand_place *at, size_t start)
{
    enum { ROWS_PER_CACHE_LINE = 8 };
    if (at->step != 0 && at->fetched < start) {
        for (size_t row = start; row < start + BLOCK_ROWS; row += ROWS_PER_CACHE_LINE) {
            __builtin_prefetch(at->data + row, 0, 2);
        }
        at->fetched = start;
    }
}

static void run_block(const pass *work, operand_place *places, size_t start, size_t count)
{
    const size_t after = start + count;
    const size_t next_start = after + BLOCK_ROWS <= work->values->rows[work->along] ? after : 0;
    for (const instruction *step = work->instructions; step < work->instructions + work->count;
         step++) {
        const operation op = step->op;
        series *own = &work->values->slots[step->id].values;
        double *out = places[step->id].data + start * places[step->id].step;
        const double *in[3];
        for (size_t k = 0; k < 3; k++) {
            in[k] = places[step->args[k]].data + start * places[step->args[k]].step;
            fetch_block(&places[step->args[k]], next_start);
        }
        if (op == OP_INPUT) {
            kernel_gather(out, own->column, own->index + start, count);
        } else if (op == OP_SUM) {
            own->value = (start == 0 ? 0 : own->value) + kernel_sum(in[0], count);
        } else if (op == OP_RUNNING_SUM) {
            own->value = kernel_running_sum(out, in[0], start == 0 ? 0 : own->value, count);
        } else {
            kernel_apply(op, out, in[0], in[1], in[2], count);
        }
        if (places[step->id].is_uniform) {
            watch_uniform(&places[step->id], start, count);
        }
    }
}

/* Planning an argument may turn out to have been for nothing. Gives how many are left. */
static size_t drop_unread(pass *work)
{
    slot *slots = work->values->slots;
    const uint32_t read = ++work->values->visit;
    size_t first = work->count;
    for (size_t i = work->count; i-- > 0;) {
        const instruction step = work->instructions[i];
        if (step.op == OP_SUM || slots[step.id].ready || slots[step.id].visit == read) {
            slots[step.args[0]].visit = slots[step.args[1]].visit = slots[step.args[2]].visit =
                read;
            work->instructions[--first] = step;
        }
    }
    memmove(work->instructions, work->instructions + first,
            (work->count - first) * sizeof *work->instructions);
    return work->count -= first;
}

void pass_run(pass *work)
{
    frame *values = work->values;
    if (work->count == 0 || drop_unread(work) == 0) {
        free(work->instructions);
        return;
    }
    const size_t rows = values->rows[work->along];
    const size_t width = rows < BLOCK_ROWS ? rows : BLOCK_ROWS;

    arena memory = {0};
    registers pool = {arena_zeroed(&memory, values->graph->count, sizeof(operand_place)),
                      arena_alloc(&memory, work->count, sizeof(double *)), 0, width, &memory};
    values->failed =
        values->failed || pool.places == NULL || pool.spare == NULL || !place_terms(work, &pool);
    if (!values->failed) {
        for (size_t i = 0; rows > BLOCK_ROWS && i < work->count; i++) {
            operand_place *at = &pool.places[work->instructions[i].id];
            at->is_uniform = values->slots[work->instructions[i].id].ready; /* so it is stored */
            at->step = 0;
        }
        for (size_t start = 0; start < rows; start += BLOCK_ROWS) {
            run_block(work, pool.places, start,
                      rows - start < BLOCK_ROWS ? rows - start : BLOCK_ROWS);
        }
        for (size_t i = 0; i < work->count; i++) {
            const term_id id = work->instructions[i].id;
            if (work->instructions[i].op == OP_SUM) {
                values->slots[id].values = (series){.value = values->slots[id].values.value};
                values->slots[id].ready = true;
            } else if (pool.places[id].is_uniform) {
                settle_uniform(values, &pool.places[id]);
            }
        }
    }
    arena_free(&memory);
    free(work->instructions);
}
