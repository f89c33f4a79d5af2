/* A scene file, already inflated. Every model is found by name, even once the file is gone. */
#include "ref/hack/scene.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *file = memcpy(eep_alloc(size, 1), data, size);
    eep_hack_pool pool = {0};
    eep_hack_scene scene = {0};
    eep_error err = {0};
    fuzz_accepted(eep_hack_scene_scan(file, size, &pool, &scene, &err), &err);
    free(file);
    REQUIRE(scene.doubtful <= scene.count);
    for (size_t i = 0; i < scene.count; i++) {
        const eep_hack_model *found = eep_hack_scene_find(&scene, scene.models[i].name);
        REQUIRE(found && strcmp(found->name, scene.models[i].name) == 0);
    }
    eep_hack_pool_free(&pool);
    return 0;
}
