#include "bridge/command_files.h"

#include <fts.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    MOST_FILES = 500,
    MOST_SCRIPT_BYTES = 1 << 20,
    MOST_NESTING = 4,
    MOST_NEIGHBOURS = 200000,
    LONGEST_MENTION = 200,
};

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct {
    eep_names *paths;
    eep_names assignments; /* each NAME=VALUE so far */
    eep_buffer folder;     /* where `cd` has led: "", or with a slash at its end */
} finder;

static bool is_among(const char *word, const char *spaced_list)
{
    char *spaced = eep_format(" %s ", word);
    bool found = strstr(spaced_list, spaced) != NULL;
    free(spaced);
    return found;
}

static const char *ending_of(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    return dot ? dot : "";
}

static bool is_code(const char *path, const struct stat *status)
{
    return status->st_mode & S_IXUSR ||
           is_among(ending_of(path), " .py .sh .bash .js .mjs .cjs .ts .rb .pl .pm .lua .php .r .R .jl .tcl"
                                     " .awk .gd .go .java .class .jar .dll .exe .so .wasm ");
}

static char *path_in(const char *folder, const char *name)
{
    while (strncmp(name, "./", 2) == 0) {
        name += 2;
    }
    return eep_format("%s%s", *name == '/' ? "" : folder, name);
}

/* The system's own programs differ between the machines of one sweep, and are nobody's port. */
static bool is_of_system(const char *path)
{
    static const char *const folders[] = {"/usr/bin/", "/bin/", "/proc/", "/sys/", "/dev/std", "/dev/fd/"};
    for (size_t i = 0; i < EEP_COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns whether there is such a file. */
static bool add(finder *f, const char *folder, const char *name, const char *ending, bool only_code)
{
    char *stem = path_in(folder, name), *path = eep_format("%s%s", stem, ending);
    struct stat status;
    bool found =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) && (!only_code || is_code(path, &status));
    if (found && !is_of_system(path) && f->paths->count < MOST_FILES) {
        eep_names_add(f->paths, path);
    }
    free(stem);
    free(path);
    return found;
}

/* `a.b` may be the files a, a/b, or the main file of a folder of either name. */
static void add_module(finder *f, const char *folder, const char *module, const char *ending)
{
    char *name = eep_strdup(module + strspn(module, "."));
    for (char *end = name; *name; *end++ = '/') {
        end = strchrnul(end, '.');
        bool last = !*end;
        *end = '\0';
        add(f, folder, name, ending, true);
        add(f, folder, name, strcmp(ending, ".py") == 0 ? "/__init__.py" : "/index.js", true);
        if (last) {
            add(f, folder, name, "/__main__.py", true);
            break;
        }
    }
    free(name);
}

static const char *variable(const finder *f, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = f->assignments.count; i--;) {
        const char *assignment = eep_names_at(&f->assignments, i);
        if (strncmp(assignment, name, length) == 0 && assignment[length] == '=') {
            return assignment + length + 1;
        }
    }
    return getenv(name) ? getenv(name) : "";
}

/* Looks in each folder of a variable such as PATH. */
static void search(finder *f, const char *list, const char *name, bool is_module)
{
    char *folders = eep_strdup(variable(f, list)), *rest = folders;
    bool found = false;
    for (char *entry; !found && (entry = strsep(&rest, ":"));) {
        char *slashed = eep_format("%s/", *entry ? entry : "."),
             *folder = path_in(eep_buffer_text(&f->folder), slashed);
        if (is_module) {
            add_module(f, folder, name, ".py");
        } else {
            found = add(f, folder, name, "", true);
        }
        free(slashed);
        free(folder);
    }
    free(folders);
}

/* `at` is just after a $. Knows $NAME, ${NAME} and ${NAME:-DEFAULT}. */
static const char *expand(const finder *f, const char *at, eep_buffer *word)
{
    bool braced = *at == '{';
    size_t length = strspn(at + braced, NAME_CHARACTERS);
    char *name = eep_format("%.*s", (int)length, at + braced);
    const char *value = variable(f, name), *after = at + braced + length;
    const char *end = braced ? strchrnul(after, '}') : after;
    eep_buffer_puts(word, value);
    if (braced && !*value && strncmp(after, ":-", 2) == 0) {
        eep_buffer_add(word, after + 2, (size_t)(end - after - 2));
    }
    free(name);
    return end + (braced && *end);
}

static const char *read_word(const finder *f, const char *at, eep_buffer *word)
{
    eep_buffer_clear(word);
    for (char quote = 0; *at && (quote || !strchr(" \t\n;&|()<>`", *at));) {
        char c = *at++;
        if (quote ? c == quote : c == '"' || c == '\'') {
            quote = (char)(quote ? 0 : c);
        } else if (c == '\\' && *at && (!quote || (quote == '"' && strchr("$\"\\`", *at)))) {
            eep_buffer_add(word, at++, 1);
        } else if (c == '$' && quote != '\'') {
            at = expand(f, at, word);
        } else if (c == '~' && !quote && *at == '/' && (!word->size || word->data[word->size - 1] == '=')) {
            eep_buffer_puts(word, variable(f, "HOME"));
        } else {
            eep_buffer_add(word, &c, 1);
        }
    }
    return at;
}

static void add_argument(finder *f, const char *word)
{
    const char *folder = eep_buffer_text(&f->folder), *equals = strchr(word, '=');
    if (add(f, folder, word, "", false) || (equals && add(f, folder, equals + 1, "", false))) {
        return;
    }
    search(f, "PATH", word, false);
    add(f, folder, word, "/__main__.py", true);
    add(f, folder, word, ".class", true);
    char *pattern = path_in(folder, word);
    glob_t matches = {0};
    if (strchr(word, '*') && glob(pattern, 0, NULL, &matches) == 0) {
        for (size_t i = 0; i < matches.gl_pathc; i++) {
            add(f, "", matches.gl_pathv[i], "", false);
        }
    }
    globfree(&matches);
    free(pattern);
}

static void change_folder(finder *f, const char *name)
{
    char *slashed = eep_format("%s/", name), *folder = path_in(eep_buffer_text(&f->folder), slashed);
    eep_buffer_clear(&f->folder);
    eep_buffer_puts(&f->folder, folder);
    free(slashed);
    free(folder);
}

/* A word with spaces in it may be a command itself, as after `sh -c` or from a variable. */
static void add_command(finder *f, const char *at, int depth) /* NOLINT(misc-no-recursion) */
{
    eep_buffer word = {0}, before = {0};
    bool redirected = false, in_tee = false;
    while (*at) {
        const char *end = read_word(f, at, &word), *text = eep_buffer_text(&word);
        if (end == at) {
            redirected |= *at == '>';
            in_tee &= !strchr(";&|)\n", *at++);
            continue;
        }
        at = end;
        if (redirected || in_tee) {
            redirected = false;
            continue;
        }
        if (strcmp(eep_buffer_text(&before), "cd") == 0) {
            change_folder(f, text);
        } else if (strcmp(eep_buffer_text(&before), "-m") == 0 ||
                   strcmp(eep_buffer_text(&before), "import") == 0) {
            add_module(f, eep_buffer_text(&f->folder), text, ".py");
            search(f, "PYTHONPATH", text, true);
        } else if (text[strspn(text, NAME_CHARACTERS)] == '=') {
            eep_names_add(&f->assignments, text);
        }
        add_argument(f, text);
        if (depth < MOST_NESTING && strpbrk(text, " \t\n")) {
            add_command(f, text, depth + 1);
        }
        in_tee = strcmp(basename(text), "tee") == 0;
        eep_buffer_clear(&before);
        eep_buffer_puts(&before, text);
    }
    eep_buffer_free(&word);
    eep_buffer_free(&before);
}

/* Each distinct word of a script that could be a path or a module. `from a import b` also gives a.b. */
static void list_mentions(const char *text, eep_names *words)
{
    const char *package = NULL;
    int package_length = 0;
    for (bool after_from = false; *text;) {
        size_t length = strspn(text, NAME_CHARACTERS "./-+");
        if (length && length <= LONGEST_MENTION) {
            char *word = eep_format("%.*s", (int)length, text);
            char *member = eep_format("%.*s.%s", package_length, package ? package : "", word);
            eep_names_add(words, word);
            eep_names_add(words, package ? member : word);
            package = after_from ? text : package;
            package_length = after_from ? (int)length : package_length;
            after_from = strcmp(word, "from") == 0;
            free(word);
            free(member);
        }
        package = *text == '\n' ? NULL : package;
        text += length ? length : 1;
    }
}

/* Python looks from the top of a package, which may be any folder above the script. */
static void add_import(finder *f, const char *script, const char *module)
{
    for (const char *slash = script; (slash = strchr(slash + 1, '/'));) {
        char *folder = eep_format("%.*s/", (int)(slash - script), script);
        if (strchr(module, '.')) {
            add_module(f, folder, module, ".py");
        }
        free(folder);
    }
    add_module(f, eep_buffer_text(&f->folder), module, ".py");
    search(f, "PYTHONPATH", module, true);
}

static void add_mentions(finder *f, const char *script)
{
    eep_buffer text = {0};
    eep_names words = {0};
    eep_error unused;
    char *folder = eep_format("%.*s", (int)(basename(script) - script), script);
    const char *ending = *ending_of(script) ? ending_of(script) : ".py";
    struct stat status;
    if (stat(script, &status) == 0 && (is_code(script, &status) || !*ending_of(script)) &&
        eep_file_read(script, MOST_SCRIPT_BYTES, &text, &unused) &&
        strlen(eep_buffer_text(&text)) == text.size) {
        list_mentions(eep_buffer_text(&text), &words);
    }
    for (size_t i = 0; i < words.count; i++) {
        const char *word = eep_names_at(&words, i);
        add(f, eep_buffer_text(&f->folder), word, "", true);
        add(f, folder, word + (*word == '/'), "", true); /* as in "$(dirname "$0")/port.py" */
        add(f, folder, word, ending, true);
        add_module(f, folder, word, strcmp(ending, ".sh") == 0 ? ".py" : ending);
        if (strcmp(ending, ".py") == 0) {
            add_import(f, script, word);
        }
    }
    free(folder);
    eep_names_free(&words);
    eep_buffer_free(&text);
}

void eep_command_files(const char *command, eep_names *paths)
{
    finder f = {.paths = paths};
    add_command(&f, command, 0);
    eep_names read = {0}; /* by real path, or scripts that mention each other through .. would never end */
    for (size_t i = 0; i < paths->count; i++) {
        char *script = eep_strdup(eep_names_at(paths, i)), *real = realpath(script, NULL);
        if (real && eep_names_find(&read, real) == EEP_NO_NAME) {
            eep_names_add(&read, real);
            add_mentions(&f, script);
        }
        free(script);
        free(real);
    }
    eep_names_free(&read);
    eep_names_free(&f.assignments);
    eep_buffer_free(&f.folder);
}

bool eep_code_changed_since(const char *folder, double time, eep_buffer *found)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        eep_out_of_memory();
    }
    size_t seen = 0;
    for (FTSENT *entry; !found->size && (entry = fts_read(walk));) {
        const struct stat *status = entry->fts_statp;
        if (++seen > MOST_NEIGHBOURS) {
            eep_buffer_printf(found, "something in %s", folder);
        } else if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && is_code(entry->fts_path, status) &&
                   (double)status->st_ctim.tv_sec + (double)status->st_ctim.tv_nsec / 1e9 > time) {
            eep_buffer_puts(found, entry->fts_path);
        }
    }
    fts_close(walk);
    return found->size > 0;
}
