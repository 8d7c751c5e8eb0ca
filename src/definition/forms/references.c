/* Variables, and the references to them and to other parts of a bundle. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "definition/forms/forms.h"

/* As in Databricks' CLI, a comma starts another variable. Where no = follows, it is of the value.
 */
static size_t assignment_length(const char *text)
{
    size_t length = strcspn(text, ",");
    while (text[length] != '\0' && text[length + 1 + strcspn(text + length + 1, ",=")] != '=') {
        length += 1 + strcspn(text + length + 1, ",");
    }
    return length;
}

void forms_begin(form_reader *forms)
{
    tree_store *trees = &forms->trees;
    forms->given = tree_make(trees, TREE_MAP);
    forms->used = tree_make(trees, TREE_MAP);
    forms->remarks = tree_make(trees, TREE_LIST);
    for (size_t i = 0; i < forms->variable_flag_count; i++) {
        for (const char *at = forms->variable_flags[i].text; !trees->failed; at++) {
            const size_t length = assignment_length(at);
            const size_t name_length = strcspn(at, "=");
            const tree *name = tree_scalar(trees, TREE_TEXT, at, name_length);
            if (name_length == 0 || name_length >= length) {
                (void)tree_fail(trees, "--var: write NAME=VALUE, as in --var workers=8");
            } else if (name != NULL) {
                tree_put(
                    trees, forms->given, name->text,
                    tree_scalar(trees, TREE_TEXT, at + name_length + 1, length - name_length - 1));
            }
            at += length;
            if (*at == '\0') {
                break;
            }
        }
    }
}

const tree *forms_given(form_reader *forms, const char *name)
{
    const tree *value = tree_get(&forms->trees, forms->given, name);
    if (value != NULL) {
        tree_put(&forms->trees, forms->used, name, value);
    }
    return value;
}

void forms_check_flags(form_reader *forms)
{
    tree_store *trees = &forms->trees;
    if (forms->target != NULL && forms->bundles == 0) {
        (void)tree_fail(trees, "--target is for a bundle's folder or its databricks.yml, and "
                               "these files have no targets. Leave it out");
    }
    for (const tree_item *each = tree_first(forms->given, TREE_MAP); each != NULL;
         each = each->next) {
        if (tree_get(trees, forms->used, each->key) == NULL) {
            (void)tree_fail(trees, "--var: the definitions have no variable " QUOTED, each->key);
        }
    }
}

typedef struct {
    form_reader *forms;
    tree_store *trees;
    const tree *root;
    const char *scope;
    tree *known; /* by path: what it came to, or `pending` while that is being found */
    const tree *pending;
    size_t depth; /* of the references that are being followed */
} resolver;

static const tree *resolve(resolver *work, const tree *value);

static const tree *element_at(const tree *list, unsigned long index)
{
    const tree_item *each = tree_first(list, TREE_LIST);
    for (; each != NULL && index > 0; index--) {
        each = each->next;
    }
    return each != NULL ? each->value : NULL;
}

/* Follows .KEY and [INDEX]. A reference on the way may stand for a map or a list. */
static const tree *follow(resolver *work, const tree *at, const char *path)
{
    while (at != NULL && *path != '\0') {
        at = at->kind == TREE_TEXT ? resolve(work, at) : at;
        const char *step = path + (*path == '.' || *path == '[');
        const size_t length = strcspn(step, ".[]");
        const tree *key = tree_scalar(work->trees, TREE_TEXT, step, length);
        if (key == NULL || length == 0) {
            return NULL;
        }
        at = *path == '[' ? element_at(at, strtoul(key->text, NULL, 10))
                          : tree_get(work->trees, at, key->text);
        path = step + length + (step[length] == ']');
    }
    return resolve(work, at);
}

static const tree *find_variable(resolver *work, const char *path)
{
    const size_t length = strcspn(path, ".[");
    const tree *name = tree_scalar(work->trees, TREE_TEXT, path, length);
    if (name == NULL) {
        return NULL;
    }
    const tree *given = forms_given(work->forms, name->text);
    const tree *declared =
        tree_get(work->trees, tree_get(work->trees, work->root, "variables"), name->text);
    const tree_item *lookup = tree_first(tree_get(work->trees, declared, "lookup"), TREE_MAP);
    const tree *sought = given == NULL && lookup != NULL ? resolve(work, lookup->value) : NULL;
    if (sought != NULL && sought->text != NULL) {
        return tree_printf(work->trees, "${var.%s" LOOKS_UP "%s}", name->text, sought->text);
    }
    return follow(work, given != NULL ? given : tree_get(work->trees, declared, "value"),
                  path + length);
}

static const tree *find_path(resolver *work, const char *path)
{
    const size_t length = strlen(path);
    if (strncmp(path, "var.", strlen("var.")) == 0) {
        return find_variable(work, path + strlen("var."));
    }
    if (strncmp(path, "resources.", strlen("resources.")) == 0 &&
        strcmp(path + length - strlen(".id"), ".id") == 0) {
        return tree_printf(work->trees, "${%s}%s", path, work->scope);
    }
    return follow(work, work->root, path);
}

/* NULL where the root has nothing there. */
static const tree *look_up(resolver *work, const char *start, size_t length)
{
    const tree *path = tree_scalar(work->trees, TREE_TEXT, start, length);
    if (path == NULL) {
        return NULL;
    }
    const tree *found = tree_get(work->trees, work->known, path->text);
    if (found == work->pending) {
        (void)tree_fail(work->trees, "${%.80s} refers to itself; give it a value", path->text);
        return NULL;
    }
    if (work->depth == TREE_MAX_DEPTH) {
        (void)tree_fail(
            work->trees,
            "${%.80s} is in a chain of references longer than the limit of %d; give it a value",
            path->text, TREE_MAX_DEPTH);
        return NULL;
    }
    if (found == NULL) {
        tree_put(work->trees, work->known, path->text, work->pending);
        work->depth++;
        found = find_path(work, path->text);
        work->depth--;
        tree_put(work->trees, work->known, path->text, found);
    }
    return found;
}

/* A text that is just one reference takes its kind. */
static const tree *resolve_text(resolver *work, const tree *value)
{
    static const char path_bytes[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.[]";
    buffer text = {0};
    const char *rest = value->text;
    for (const char *at = strstr(rest, "${"); at != NULL && text.length >> 20U < TREE_MAX_MIB;
         at = strstr(at + 2, "${")) {
        const size_t length = strspn(at + 2, path_bytes);
        const char *end = at + 2 + length;
        const tree *found = length > 0 && *end == '}' ? look_up(work, at + 2, length) : NULL;
        if (found != NULL && at == value->text && end[1] == '\0') {
            return found;
        }
        if (found != NULL && found->text != NULL) {
            buffer_add(&text, rest, (size_t)(at - rest));
            buffer_puts(&text, found->text);
            rest = end + 1;
        }
    }
    if (rest != value->text) {
        buffer_puts(&text, rest);
        value = !text.failed || tree_fail_memory(work->trees)
                    ? tree_scalar(work->trees, TREE_TEXT, buffer_text(&text), text.length)
                    : NULL;
    }
    buffer_free(&text);
    return value;
}

static bool has_reference(const tree *value)
{
    bool found = tree_is(value, TREE_TEXT) && strstr(value->text, "${") != NULL;
    for (const tree_item *each = value != NULL ? value->first : NULL; each != NULL && !found;
         each = each->next) {
        found = has_reference(each->value);
    }
    return found;
}

static const tree *resolve(resolver *work, const tree *value)
{
    if (work->trees->failed || !has_reference(value)) {
        return value;
    }
    if (value->kind == TREE_TEXT) {
        return resolve_text(work, value);
    }
    tree *made = tree_make(work->trees, value->kind);
    for (const tree_item *each = value->first; each != NULL; each = each->next) {
        if (each->key != NULL) {
            tree_put(work->trees, made, each->key, resolve(work, each->value));
        } else {
            tree_add(work->trees, made, resolve(work, each->value));
        }
    }
    return made;
}

const tree *references_resolve(form_reader *forms, const tree *root, const tree *value,
                               const char *scope)
{
    tree_store *trees = &forms->trees;
    resolver work = {
        forms, trees, root, scope, tree_make(trees, TREE_MAP), tree_make(trees, TREE_MAP), 0};
    return resolve(&work, value);
}
