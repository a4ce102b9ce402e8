#!/usr/bin/env bash
# Renders the gallery's pictures into a folder: render.sh PATH/TO/zeroset FOLDER [OPTION...]
set -euo pipefail
program=$1
folder=$2
shift 2
options=("$@")
scenes=$(dirname "$0")/../../scenes

picture() {
    "$program" render "$scenes/$1.lua" -o "$folder/$1.png" --size 560x420 --samples 256 --quiet \
        "${@:2}" "${options[@]}"
}

picture gear_train --view 20,42 --zoom 1.35
picture exchanger --view 28,16 --zoom 1.12
picture mount --view -28,24 --zoom 1.12
picture creature --view 14,18 --zoom 1.35
picture vase --zoom 1.1
picture bracket --view 62,24 --zoom 1.1
