"""Asks the CUDA driver which launches work, and prints its answers as JSON lines.

    python3 scripts/record-launches.py > fixtures/launches/h200.jsonl

Needs a GPU and NVIDIA's cuda-bindings package. test/analysis/launch.test.ts reads the result.
"""

import ctypes
import json

from cuda.bindings import driver as cu

FUNCTION = cu.CUfunction_attribute
# Stores the block size that the kernel really ran with.
REPORTING = """.reg .b32 %r<4>; .reg .pred %p;
mov.u32 %r0, %ctaid.x; setp.ne.u32 %p, %r0, 0; @%p ret;
mov.u32 %r0, %ntid.x; mov.u32 %r1, %ntid.y; mov.u32 %r2, %ntid.z;
mul.lo.u32 %r0, %r0, %r1; mul.lo.u32 %r0, %r0, %r2; st.global.b32 [cell], %r0;"""
# Keeps 250 values live at once, so that the kernel really uses the registers it is allowed.
HUNGRY = "\n".join(
    [".reg .b32 %r<250>; .reg .pred %p; mov.u32 %r0, %ctaid.x; setp.eq.u32 %p, %r0, 0; @%p ret;"]
    + [f"ld.volatile.global.b32 %r{n}, [cell];" for n in range(250)]
    + [f"st.volatile.global.b32 [cell], %r{n};" for n in reversed(range(250))]
)


def cases():
    for block in [(1024,), (1025,), (1, 1024), (1, 1025), (1, 1, 64), (1, 1, 65), (32, 32), (32, 33), (16, 16, 5)]:
        yield {"block": block}
    for grid in [(2**31 - 1,), (2**31,), (1, 65535), (1, 65536), (1, 1, 65535), (1, 1, 65536)]:
        yield {"block": (1,), "grid": grid}
    for bound in [".maxntid 128", ".maxntid 16, 8", ".maxntid 100", ".reqntid 128", ".reqntid 16, 8"]:
        for block in [(1,), (64,), (100,), (101,), (128,), (129,), (16, 8), (8, 16), (1, 128), (2, 1, 64)]:
            yield {"directives": bound, "block": block}
    for bound in [".maxntid 2048", ".maxntid 4096", ".reqntid 2048", ".reqntid 4096", ".reqntid 1, 1, 65"]:
        for block in [(1,), (1024,), (2048,), (1, 1, 65)]:
            yield {"directives": bound, "block": block}
    for directives in [
        "",
        ".explicitcluster",
        ".maxclusterrank 0",
        ".maxclusterrank 4",
        ".maxclusterrank 12",
        ".maxclusterrank 32",
        ".explicitcluster .maxclusterrank 4",
        ".reqnctapercluster 0",
        ".reqnctapercluster 0, 2",
        ".explicitcluster .reqnctapercluster 0",
        ".reqnctapercluster 1",
        ".reqnctapercluster 2, 0",
        ".reqnctapercluster 4, 1, 0",
        ".reqnctapercluster 1, 0, 0",
        ".reqnctapercluster 2, 2",
        ".explicitcluster .reqnctapercluster 2, 2",
        ".reqnctapercluster 8",
        ".reqnctapercluster 9",
        ".reqnctapercluster 16",
        ".reqnctapercluster 17",
    ]:
        for cluster in [None, (1,), (2, 2), (4,), (5,), (8,), (9,), (16,), (17,), (1, 1, 8), (1, 16)]:
            yield {"directives": directives, "block": (32,), "grid": (12240, 16, 8), "cluster": cluster}
    for grid in [(1,), (2,), (3, 2), (2, 2), (4, 3), (4, 6, 3)]:
        yield {"directives": ".reqnctapercluster 2, 2", "block": (32,), "grid": grid}
        yield {"block": (32,), "grid": grid, "cluster": (2, 2)}
    counted = ".blocksareclusters .reqntid 32 .reqnctapercluster 2, 2"
    for y in [7281, 7282, 21845, 21846]:
        yield {"directives": ".blocksareclusters .reqntid 32 .reqnctapercluster 1, 3", "block": (32,), "grid": (1, y)}
    for grid in [(1,), (3, 3), (2**29,), (2**30,), (1, 16383), (1, 16384), (1, 32768), (1, 1, 65535), (1, 1, 65536)]:
        yield {"directives": counted, "block": (32,), "grid": grid}
    for block in [(1,), (32,), (64,)]:
        for cluster in [None, (1,), (2, 2), (4,)]:
            yield {"directives": counted, "block": block, "grid": (4, 4), "cluster": cluster}
    for shared in [1, 20000, 49152, 49153, 116000, 232448, 232449]:
        yield {"block": (128,), "sharedBytes": shared}
    for registers in [64, 65, 72, 73, 80, 96, 128, 129, 168, 169, 255]:
        for threads in [256, 257, 384, 385, 512, 513, 640, 641, 768, 769, 896, 897, 1024]:
            yield {"directives": f".maxnreg {registers}", "body": HUNGRY, "block": (threads,)}
    yield {"directives": ".reqntid 1024 .maxnreg 255", "block": (1024,)}
    yield {"directives": ".reqntid 1024 .maxnreg 255", "body": HUNGRY, "block": (1024,)}
    for target in ["sm_30", "sm_52", "sm_80", "sm_89", "sm_90", "sm_90a", "sm_100", "sm_100a", "sm_100f", "sm_120"]:
        yield {"target": target, "block": (32,)}


def dims(shape):
    return (*shape, 1, 1)[:3]


def launch(kernel, case):
    config = cu.CUlaunchConfig()
    config.blockDimX, config.blockDimY, config.blockDimZ = dims(case["block"])
    config.gridDimX, config.gridDimY, config.gridDimZ = dims(case.get("grid", (1,)))
    config.sharedMemBytes = case.get("sharedBytes", 0)
    if case.get("cluster"):
        attribute = cu.CUlaunchAttribute()
        attribute.id = cu.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        shape = attribute.value.clusterDim
        shape.x, shape.y, shape.z = dims(case["cluster"])
        config.attrs, config.numAttrs = [attribute], 1
    (status,) = cu.cuLaunchKernelEx(config, kernel, 0, 0)
    return (status or cu.cuCtxSynchronize()[0]).name


def ask(case):
    preamble = f".version 9.0\n.target {case.get('target', 'sm_90')}\n.address_size 64\n.global .b32 cell;\n"
    header = f".visible .entry k() {case.get('directives', '')}"
    status, module = cu.cuModuleLoadData(f"{preamble}{header} {{ {case.pop('body', REPORTING)} }}\0".encode())
    if status:
        return {"plain": status.name, "optedIn": status.name}
    _, kernel = cu.cuModuleGetFunction(module, b"k")
    shared = case.get("sharedBytes", 0)
    plain = launch(kernel, case)
    cu.cuFuncSetAttribute(kernel, FUNCTION.CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1)
    cu.cuFuncSetAttribute(kernel, FUNCTION.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared)
    x, y, z = dims(case["block"])
    answer = {
        "registers": cu.cuFuncGetAttribute(FUNCTION.CU_FUNC_ATTRIBUTE_NUM_REGS, kernel)[1],
        "plain": plain,
        "optedIn": launch(kernel, case),
        "blocksPerSm": cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(kernel, x * y * z, shared)[1],
    }
    threads = ctypes.c_uint32()
    cu.cuMemcpyDtoH(ctypes.addressof(threads), cu.cuModuleGetGlobal(module, b"cell")[1], 4)
    answer["threadsRun"] = threads.value or None
    cu.cuModuleUnload(module)
    return answer


cu.cuInit(0)
cu.cuCtxSetCurrent(cu.cuDevicePrimaryCtxRetain(cu.cuDeviceGet(0)[1])[1])
for case in cases():
    answer = ask(case)
    print(json.dumps({key: value for key, value in {**case, **answer}.items() if value is not None}), flush=True)
