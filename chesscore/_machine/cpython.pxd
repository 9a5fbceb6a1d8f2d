# Adjustments to extension types that Cython has no syntax for. Call them once, at import.

from cpython.object cimport PyObject

cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        const char* name
        int type
        Py_ssize_t offset
        int flags
        const char* doc

    enum:
        T_OBJECT_EX
        READONLY

cdef extern from "Python.h":
    ctypedef struct PyMethodDef:
        const char* ml_name

    ctypedef struct TypeSlots "PyTypeObject":
        PyMethodDef* tp_methods
        const char* tp_name
        Py_ssize_t tp_basicsize
        Py_ssize_t tp_dictoffset
        PyObject* tp_dict
        Py_ssize_t tp_vectorcall_offset
        void* tp_call
        unsigned long tp_flags
        unsigned int tp_version_tag

    unsigned long Py_TPFLAGS_HEAPTYPE, Py_TPFLAGS_IMMUTABLETYPE
    unsigned long Py_TPFLAGS_HAVE_VECTORCALL, Py_TPFLAGS_METHOD_DESCRIPTOR

    object PyVectorcall_Call(object function, tuple arguments, dict named)
    object PyDescr_NewMember(TypeSlots* owner, PyMemberDef* member)
    object PyDescr_NewMethod(TypeSlots* owner, PyMethodDef* method)
    void PyType_Modified(TypeSlots* owner)

cdef extern from *:
    """
    #ifdef Py_GIL_DISABLED
    #define FREE_THREADED 1
    static inline void make_immortal(PyObject* object) {
        if (PyType_IS_GC(Py_TYPE(object)) && !PyType_Check(object)) PyObject_GC_UnTrack(object);
        object->ob_tid = 0;
        object->ob_ref_local = UINT32_MAX;
        object->ob_ref_shared = 0;
    }
    #else
    #define FREE_THREADED 0
    #define make_immortal(object) ((void)0)
    #endif
    """
    const bint FREE_THREADED
    # Without a GIL, threads would fight over the reference count of an object that they all use.
    void make_immortal(object value)


cdef inline void call_as_method(object sample, void* vectorcall_field) noexcept:
    """Makes a class's instances callable through that field, with no bound method in between."""
    cdef TypeSlots* owner = <TypeSlots*>(<PyObject*>sample).ob_type
    owner.tp_vectorcall_offset = <char*>vectorcall_field - <char*><PyObject*>sample
    owner.tp_call = <void*>PyVectorcall_Call
    owner.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR


cdef inline int publish_as(type owner, const char* name) except -1:
    """Sets the name that reprs and pickles use, so that neither mentions a private module."""
    (<TypeSlots*>owner).tp_name = name
    if (<TypeSlots*>owner).tp_flags & Py_TPFLAGS_HEAPTYPE:
        add_class_attribute(owner, "__module__", name.decode().rpartition(".")[0])
    return 0


cdef inline int allow_patches(type owner) except -1:
    """Only for a heap type: assigning ``__name__`` would write past the end of a static one."""
    if not (<TypeSlots*>owner).tp_flags & Py_TPFLAGS_HEAPTYPE:
        raise ImportError(f"{owner.__name__} was built without CYTHON_USE_TYPE_SPECS")
    (<TypeSlots*>owner).tp_flags &= ~Py_TPFLAGS_IMMUTABLETYPE
    return 0


cdef inline unsigned int version_tag(object owner) noexcept:
    return (<TypeSlots*>owner).tp_version_tag


cdef inline int add_class_attribute(type owner, str name, object value) except -1:
    (<dict>(<TypeSlots*>owner).tp_dict)[name] = value
    PyType_Modified(<TypeSlots*>owner)
    return 0


cdef inline Py_ssize_t offset_of(object sample, object field) except -1:
    """Where an instance holds that object. Cython cannot take the address of such a field."""
    cdef PyObject** words = <PyObject**><PyObject*>sample
    cdef size_t index, size = (<PyObject*>sample).ob_type.tp_basicsize
    for index in range(sizeof(PyObject) // sizeof(PyObject*), size // sizeof(PyObject*)):
        if words[index] == <PyObject*>field:
            return index * sizeof(PyObject*)
    raise ImportError(f"{type(sample).__name__} has no field that holds {field!r}")


cdef inline int add_slot(
    object sample, object field, PyMemberDef* member, const char* name, const char* doc
) except -1:
    """Exposes an object field as a read-only slot, which the interpreter reads with no call.

    No other field of `sample` may hold the same object. `member` must live as long as the type.
    """
    cdef type owner = type(sample)
    member.name = name
    member.type = T_OBJECT_EX
    member.offset = offset_of(sample, field)
    member.flags = READONLY
    member.doc = doc
    return add_class_attribute(owner, name.decode(), PyDescr_NewMember(<TypeSlots*>owner, member))


cdef inline int adopt_methods(type owner, type base) except -1:
    """Lists a base's methods as the subclass's own, the only kind that is called at full speed."""
    cdef PyMethodDef* method = (<TypeSlots*>base).tp_methods
    while method.ml_name:
        name = method.ml_name.decode()
        if name not in owner.__dict__ and type(base.__dict__[name]).__name__ == "method_descriptor":
            add_class_attribute(owner, name, PyDescr_NewMethod(<TypeSlots*>owner, method))
        method += 1
    return 0
