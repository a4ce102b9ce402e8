"""Prints a scene's field and gradient at one point: field.py SCENE X Y Z"""

import sys
from ctypes import CDLL, Structure, byref, c_bool, c_char, c_float, c_int, c_size_t, c_void_p


class Error(Structure):
    _fields_ = [("status", c_int), ("message", c_char * 1024)]


zs = CDLL("libzeroset.so.0")
zs.zs_model_load.restype = zs.zs_device_open.restype = zs.zs_solid_create.restype = c_void_p
zs.zs_solid_evaluate.restype = c_bool
error = Error()


def checked(result: int) -> c_void_p:
    if not result:
        sys.exit(error.message.decode())
    return c_void_p(result)


model = checked(zs.zs_model_load(sys.argv[1].encode(), None, byref(error)))
device = checked(zs.zs_device_open(None, byref(error)))
solid = checked(zs.zs_solid_create(device, model, None, byref(error)))

point = (c_float * 3)(*map(float, sys.argv[2:5]))
value, gradient = c_float(), (c_float * 3)()
checked(zs.zs_solid_evaluate(solid, point, c_size_t(1), byref(value), gradient, byref(error)))
print(value.value, *gradient)

zs.zs_solid_destroy(solid)
zs.zs_device_close(device)
zs.zs_model_destroy(model)
