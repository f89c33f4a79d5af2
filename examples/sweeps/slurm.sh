#!/bin/sh
# A sweep as a Slurm job array. This recipe has not been run.
# shellcheck disable=SC2016 # the job expands its own task id
sweep=$(sbatch --parsable --array=1-16 --cpus-per-task=4 --requeue --wrap \
    'eeparity check --all --disc infection.iso --require-game --resume-or-restart \
         --shard $SLURM_ARRAY_TASK_ID/16 --db shard-$SLURM_ARRAY_TASK_ID.db')
sbatch --dependency=afterany:"$sweep" --wrap 'eeparity merge shard-*.db --db sweep.db'
