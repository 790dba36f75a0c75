#!/usr/bin/env bash
# Runs pytest with a Python for Windows, under Wine, or for Linux on Arm, under qemu:
#
#     tests/platforms/emulate.sh windows|arm PYTEST_ARGUMENTS...
#
# It needs an x86-64 Debian with micromamba, and the packages wine, wine64, qemu-user-static and libc6-arm64-cross.
# Each Python is set up once, in .venv-windows or .venv-arm.
set -euo pipefail
cd "$(dirname "$0")/../.."
system=$1
shift
home=$PWD/.venv-$system

case $system in
windows)
    # Wine 8 lacks a function that later builds of safetensors call, and NumPy needs Microsoft's own C runtime.
    conda_platform=win-64 packages=$home/Lib/site-packages
    wheels=(--platform win_amd64 safetensors==0.4.2 colorama)
    export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml="
    python=(env WINEDLLOVERRIDES=ucrtbase=n,b wine "$home/python.exe")
    ;;
arm)
    conda_platform=linux-aarch64 packages=$home/lib/python3.11/site-packages
    wheels=(--platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64)
    python=(qemu-aarch64-static -L /usr/aarch64-linux-gnu "$home/bin/python")
    ;;
*)
    echo "name windows or arm, not $system" >&2
    exit 2
    ;;
esac

if [[ ! $home/ready -nt pyproject.toml ]]; then
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home" --channel conda-forge --platform "$conda_platform" python=3.11
    .venv/bin/pip install --quiet --quiet --target "$packages" --python-version 3.11 --only-binary=:all: --upgrade \
        "${wheels[@]}" ".[render,plot]" pytest hypothesis
    rm -r "$packages"/ohhell_{env,baselines,training,cli} # the checkout stands in for them
    realpath --relative-to="$packages" . baselines training >"$packages/checkout.pth"
    [[ $system == arm ]] || winecfg -v win10
    touch "$home/ready"
fi
# Python under Wine cannot write to a file that the shell has opened, so its output goes through a pipe.
: | "${python[@]}" -m pytest "$@" 2>&1 | cat
