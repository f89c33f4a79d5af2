# A nightly sweep for GitHub Actions runners that hold the disc. This recipe has not been run.
on:
  schedule: [{cron: "0 1 * * *"}]
jobs:
  shard:
    runs-on: self-hosted
    strategy: {fail-fast: false, matrix: {shard: [1, 2, 3, 4]}}
    steps:
      - uses: actions/checkout@v4
      - run: >
          eeparity check --all --require-game --port-cmd ./my_port --port-id ${{ github.sha }}
          --shard ${{ matrix.shard }}/4 --db shard-${{ matrix.shard }}.db
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: "shard-${{ matrix.shard }}", path: "shard-*.db*"}
  report:
    needs: shard
    if: always()
    runs-on: self-hosted
    steps:
      - run: rm -f shard-*.db* sweep.db* # a runner keeps last night's files
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: eeparity merge shard-*.db --db sweep.db
      - run: eeparity report --db sweep.db --format junit -o sweep.xml
        if: always()
