# shellcheck shell=bash
# shellcheck disable=SC2016 # the inner shells expand their own variables
# The report as a table and as JSON, and hoist report.
: "${tree:?}" "${hoist:?}" "${scratch:?}" "${on_emulator:?}" # from test/run

command=${hoist%/*}/../bin/hoist
without_gpu=("$(machine 16 0)" HOIST_TEST_MODULE=./absent.so "$command" run)

# holds NAME FILE CONDITION: in Python, for the report r.
holds() {
    python3 -c 'import json, sys; r = json.load(open(sys.argv[1])); sys.exit(not eval(sys.argv[2]))' "$2" "$3"
    verdict "$1" $? "$(cat "$2")"
}

test_table() {
    local report=("${without_gpu[@]}" --report ./loader)

    gives without_a_gpu_the_report_tells_what_one_would_save 0 \
        'hoist: the run took *.* s, and its intercepted calls *.* s'$'\n''hoist: a GPU would * about *: 1 call took *after a start of 0.400 s*' \
        "${report[@]}" open=./openblas16.so pretend={8,1000,8000}
    gives calls_that_would_not_earn_the_start_save_nothing 0 '*nothing was saved: 2 calls would be faster*startup=2' \
        "${report[@]}" open=./openblas16.so pretend={1000,1000}
    gives an_inner_call_is_shown_under_its_own_and_not_counted_again 0 '*: 1 call took*hoist: dgeqrf *no-gpu=1'$'\n''hoist:   dgeqrf *no-gpu=1' \
        "${report[@]}" open=./nesting.so pretend=8000
    gives the_report_names_the_cpu_mode 0 '*nothing was saved, because HOIST_MODE is cpu*' HOIST_MODE=cpu "${report[@]}" open=./lp64.so call
    ! has_emulator 'a saving' || gives the_report_has_the_time_saved 0 '*the GPU * about *: 4 calls took *, start included*' \
        "${on_emulator[@]}" HOIST_MODE=gpu "$command" run --report ./loader open=./lp64.so call
}

test_no_calls() {
    local report=("$command" run --report) none='hoist: the run took *.* s, and made no call that hoist intercepts'$'\n'

    gives a_run_without_calls_says_so 0 "${none}hoist: it loaded no shared LAPACK*" "${report[@]}" ./loader
    gives so_does_one_that_closes_stderr 0 "/"$'\n'"$none*" "${report[@]}" ls -d /
    gives and_one_with_a_plain_preload 0 "$none*" LD_PRELOAD="$hoist" HOIST_REPORT=1 ./loader
    gives a_lapack_without_calls_is_named 0 "${none}hoist: it loaded *liblp64.so, but*" "${report[@]}" ./loader open=./lp64.so
    gives only_the_first_process_says_so 0 "${none}hoist: it loaded no LAPACK or BLAS, but started other programs. Each*own report" \
        "${report[@]}" bash -c './loader; (./loader; :); :'
    [[ $(realpath /bin/sh) != */dash ]] || gives a_shell_that_cannot_report_is_named 0 'hoist: sh has no report of its own: *' "${report[@]}" sh -c :
    install -m 4755 /bin/true "$scratch/setuid"
    gives so_is_a_setuid_program 0 '*has no report of its own: it is setuid*' "${report[@]}" "$scratch/setuid"
}

test_json() {
    local file=$scratch/'a %s "report"' calls=(./loader open=./nesting.so pretend=8000 open=./lp64.so call)

    gives json_leaves_stderr_alone 0 'forwarded:1' "${without_gpu[@]}" --json "$file" "${calls[@]}"
    holds json_has_the_totals "$file" "r['format'] == r['processes'] == r['missed']['calls'] == 1 and r['run_ms'] >= r['intercepted_ms'] > 0"
    holds json_has_inner_calls "$file" "[(x['name'], x['sizes']['m'], x['cpu_calls']) for x in r['routines'] if x['inner']] == [('dgeqrf', [2, 8000], 2)]"
    holds the_longest_row_is_first "$file" "(t := [x['cpu_ms'] for x in r['routines']]) == sorted(t)[::-1] and len(t) == 4"
    gives a_child_has_a_file_of_its_own 0 'forwarded:1' "$command" run --json "$file" bash -c './loader open=./lp64.so call; :'
    holds a_second_run_replaces_the_file "$file" "r['routines'] == [] and 'started other programs' in r['cause']"
    holds the_childs_file_has_its_calls "$file".p* "len(r['routines']) == 4"
    gives a_bad_json_path_is_named 0 'hoist: HOIST_REPORT_JSON=/no/such/file is not*' "$command" run --json /no/such/file ./loader
    gives a_full_disk_is_named 0 'hoist: cannot write the report*No space*' "$command" run --json /dev/full ./loader
}

test_merging() {
    local file=$scratch/job rank table=('hoist: the run took*' '')

    for rank in 0 1; do
        gives "only_rank_0_prints_its_table (rank $rank)" 0 "${table[rank]}" OMPI_COMM_WORLD_{SIZE=2,{,LOCAL_}RANK=$rank} \
            "$command" run --report --json "$file" ./loader open=./lp64.so pretend=$((8 + rank))
    done
    gives the_ranks_files_are_merged 0 'on average over 2 processes, *dgeqrf  * 2 * m=8..9 n=8..9 * small=2' "$command" report "$file".{0,1}
    "$command" report --json "$file".{0,1} >"$file"
    holds and_as_json "$file" "r['processes'] == 2 and r['routines'][0]['reasons'] == {'small': 2}"
    { printf '\xef\xbb\xbf' && python3 -m json.tool --sort-keys "$file" | sed 's/$/\r/'; } >"$file.edited"
    gives a_reformatted_report_is_the_same 0 "$("$command" report "$file")" "$command" report "$file.edited"
    head -c 300 "$file" >"$file.cut"
    gives a_cut_report_is_named 1 "hoist: $file.cut, line *: it ends too early" "$command" report "$file.cut"
    gives other_json_is_refused 1 '*names no format' "$command" report /dev/stdin <<<'{"a": [1, {}]}'
    gives a_later_format_is_refused 1 '*format is unknown*' "$command" report /dev/stdin <<<'{"format": 2}'
    gives deep_json_is_refused 1 '*nested too deeply' "$command" report /dev/stdin <<<"{\"a\": $(printf '[%.0s' {1..999})"
    gives a_missing_report_is_named 1 'hoist: cannot read %s: No such*' "$command" report %s
    gives an_empty_report_is_passed_over 0 'hoist: /dev/null is empty*on average over 2 *' "$command" report /dev/null "$file"
}

suite_report() {
    if readelf -d "$hoist" | grep -q 'san\.so'; then
        skip report 'a sanitizer is built in'
        return
    fi
    test_table
    test_no_calls
    has_program python3 || return 0
    test_json
    test_merging
}
