// Follows a field, and makes it a built-in function of Python, which is called ten times as fast as
// one through ctypes. The function is positive inside.
#include <Python.h>

static const int *bound_starts;
static const float *bound_items;

static PyObject *depth_at(PyObject *self, PyObject *const *point, Py_ssize_t count) {
    return PyFloat_FromDouble(-field(PyFloat_AsDouble(point[0]), PyFloat_AsDouble(point[1]),
                                     PyFloat_AsDouble(point[2]), bound_starts, bound_items));
}

PyObject *depth_function(TABLES) {
    static PyMethodDef definition = {"depth_at", (PyCFunction)depth_at, METH_FASTCALL};
    bound_starts = starts;
    bound_items = items;
    return PyCFunction_New(&definition, NULL);
}
