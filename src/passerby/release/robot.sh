# shellcheck shell=sh disable=SC2119,SC2120,SC2154
# The robot's half of a deploy. connection.py sends it over ssh with $name set, keeps its text in
# $script, calls `main`, and answers its questions.
#
# Docker holds all the state. Container $name is the service. Container $name.next is its successor
# on trial, which would not come back after a reboot. Giving the successor a restart policy is the
# one step that decides; `settle` completes or undoes all the others, however they were cut short.

tell() { printf 'passerby-robot %s %s\n' "$1" "$(printf %s "${2-}" | tr '\n' ' ')" >&3; }
fail() { tell failure "$1"; exit 1; }

# Prints the answer. Fails if that is empty, or the deploying machine has gone or fallen silent.
ask() {
    tell ask "$1"
    # shellcheck disable=SC2016
    timeout 30 sh -c 'read -r size && [ "$size" -gt 0 ] && head -c "$size"'
}
still_wanted() { [ "$(ask presence)" = here ] || exit 1; }

# The filter is a regular expression, to which passerby.next would also be passerby-next.
listed() {
    case $1 in *.*) set -- "${1%.*}[.]${1#*.}" "$2" ;; esac
    docker ps --all --filter "name=^/?$1\$" --format "$2"
}
exists() { [ -n "$(listed "$1" '{{.ID}}')" ]; }
inspect() { docker container inspect --format "$2" "$1"; }
images() { docker images --format '{{.Repository}}:{{.Tag}}' "$name-release"; }
health() { timeout 15 docker exec "$1" passerby health 2>/dev/null; }
discard() { ! exists "$1" || docker rm --force --volumes "$1"; }

settle() {
    discard "$name.check"
    if exists "$name.next"; then
        policy=$(inspect "$name.next" '{{.HostConfig.RestartPolicy.Name}}') || return
        if [ "$policy" = always ]; then
            discard "$name" && docker rename "$name.next" "$name" || return
        else
            docker stop -t 3 "$name.next"
            ! exists "$name" || docker restart -t 3 "$name" || return
            discard "$name.next" || return
        fi
    fi
    wanted=$(listed "$name" '{{.Label "passerby.images"}}') || return
    for image in $(images); do
        case " $wanted " in *" $image "*) ;; *) docker rmi "$image" || true ;; esac
    done
}

# Runs apart from the ssh session, and settles once the deploy has ended, in whatever way.
guard() {
    trap '' HUP INT PIPE TERM
    cat
    settle || tell failure "Docker failed while tidying up. See \`docker ps --all\` on the robot."
}

describe() {
    tell architecture "$(docker version --format '{{.Server.Arch}}')"
    if exists "$name"; then
        service=$(inspect "$name" '{{index .Config.Labels "passerby.service"}}') || exit
        tell service "$service"
        tell health "$(health "$name")"
    fi
    for image in $(images); do
        tell layers "$(docker image inspect --format '{{join .RootFS.Layers " "}}' "$image")"
    done
}

load() {
    while ask "$1"; do :; done | {
        docker load --quiet
        loaded=$?
        cat  # what Docker left unread must not be taken for the next answer
        [ $loaded = 0 ]
    } && docker run --rm --pull=never --network=none --name "$name.check" --entrypoint true "$image"
}

receive_image() {
    ! docker image inspect "$image" 2>/dev/null || return 0
    load new_layers && return
    still_wanted
    docker rmi "$image" 2>/dev/null
    load all_layers || fail "Docker could not load or start the image, as it says above."
}

self_test() {
    eval "set -- $self_test"
    result=$(timeout -k 1 120 docker run --name "$name.check" "$@" 2>&1) ||
        fail "the self-test failed: $(printf '%s\n' "${result:-it gave no answer.}" | tail -n 1)"
    tell note "Self-test: $(printf '%s\n' "$result" | tail -n 1)."
    discard "$name.check"
}

# The upload and the self-test can starve the node for a moment. One glance could then take the
# camera for switched off, and let a node through that never gets a frame.
was_working() {
    exists "$name" || return
    for _ in 1 2 3 4 5; do
        case $(health "$name") in working:*) return 0 ;; esac
        still_wanted
        sleep 1
    done
    return 1
}

start_trial() {
    eval "set -- $container"
    docker create --name "$name.check" "$@" || fail "Docker refused the container, as it says above."
    ask settings | docker cp - "$name.check:/etc/passerby" || exit
    sync  # a robot is often switched off without warning
    was_working && before=working || before=idle
    still_wanted
    tell note "Switching, and waiting for the node's health."
    docker rename "$name.check" "$name.next" || exit
    ! exists "$name" || docker stop -t 5 "$name" || exit
    docker start "$name.next" || fail "Docker could not start the node, as it says above."
}

# The node must process frames three times in a row. If the one before did not either, the camera
# is to blame, and it is enough to stay alive for long enough to have found one.
await_health() {
    began=$(uptime_s) working=0 alive=0
    while sleep 0.5; do
        still_wanted
        [ "$(inspect "$name.next" '{{.State.Running}}')" = true ] ||
            fail "the new node stopped: $(docker logs --tail 1 "$name.next" 2>&1)"
        state=$(health "$name.next")
        case $state in
            working:*) working=$((working + 1)) alive=$((alive + 1)) ;;
            waiting:* | blind:*) working=0 alive=$((alive + 1)) ;;
            *) working=0 alive=0 ;;
        esac
        [ $working -lt 3 ] || return 0
        waited=$(($(uptime_s) - began))
        if [ "$before" != working ] && [ $alive -ge 3 ]; then
            [ $waited -lt 10 ] && [ $waited -lt "$wait_s" ] || return 0
        fi
        [ $waited -lt "$wait_s" ] || [ $working -gt 0 ] ||
            fail "the new node is not processing frames after $wait_s s (${state:-no answer})."
    done
    exit 1
}
uptime_s() { cut -d . -f 1 /proc/uptime; }  # a robot's clock jumps when it is first set

deploy() {
    describe
    plan=$(ask plan) || exit 0
    eval "$plan"  # sets $image, $self_test, $container and $wait_s
    still_wanted
    receive_image
    self_test
    start_trial
    await_health
    still_wanted
    docker update --restart always "$name.next" || exit
    tell switched "$state"
}

main() {
    exec 3>&1 >/dev/null
    for tool in docker flock setsid timeout; do
        command -v $tool || fail "\`$tool\` is not on the PATH of ssh commands there. Install it."
    done
    docker version || fail "Docker does not answer. Start it, and add the user to the group docker."
    (umask 022 && mkdir -p "/tmp/$name.lock") && exec 9<"/tmp/$name.lock"
    flock -n 9 || fail "another deploy is under way there. Try again when it has ended."
    settle || fail "Docker could not tidy up after an earlier deploy, as it says above."
    # The guard's input ends when the last process of the deploy has.
    deploy 4>&1 >/dev/null | {
        exec 4<&0
        setsid sh -c "$script
            guard" <&4 >/dev/null 2>&1 &
    }
}
