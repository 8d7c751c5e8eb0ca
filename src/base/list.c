#include "base/list.h"

#include <string.h>

bool list_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size)
{
    enum { FEWEST = 8 };
    const size_t count = wanted > 2 * *capacity + FEWEST ? wanted : 2 * *capacity + FEWEST;
    void *items = NULL;
    memcpy(&items, items_pointer, sizeof items);
    void *larger = reallocarray(items, count, item_size);
    if (larger == NULL) {
        return false;
    }
    memcpy(items_pointer, &larger, sizeof larger);
    *capacity = count;
    /* cppcheck-suppress memleak ; the list has it */
    return true;
}
