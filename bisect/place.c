/* Where to stop a debugger: the instruction to look at, as it runs for the last time before the sides
 * diverge. */
#include "bisect/diagnose.h"

#include <eeparity/debug.h>

typedef struct {
    const eep_observer *observer;
    eep_place *place;
    uint64_t diverged;
} visits;

static eep_hook_action note_visit(eep_machine *m, void *data)
{
    (void)m;
    const visits *v = data;
    uint64_t moment = eep_observer_moment(v->observer);
    if (moment < v->diverged || !v->place->is_found) {
        v->place->moment = moment;
        v->place->is_found = true;
    }
    return EEP_HOOK_CONTINUE;
}

void eep_find_place(eep_worker *worker, const eep_resolved_case *resolved, eep_place *place)
{
    eep_observer *observer = place->pc ? eep_worker_observer(worker, resolved->kind) : NULL;
    if (!observer) {
        return;
    }
    eep_machine *m = eep_observer_machine(observer);
    eep_machine_clear_failure(m);
    visits v = {observer, place, place->moment};
    eep_handle hook = eep_machine_add_hook(m, place->pc, note_visit, &v);
    eep_recording run = eep_observer_run(observer, resolved, worker->original);
    eep_recording_free(&run);
    eep_machine_remove(m, hook);
}
