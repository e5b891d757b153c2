// Lets a test ask TensorFlow whether it would register an OpDef.
#include "tensorflow/core/framework/op_def.pb.h"
#include "tensorflow/core/framework/op_def_util.h"

extern "C" int is_valid(const char* data, int size) {
  tensorflow::OpDef op;
  return op.ParseFromArray(data, size) && tensorflow::ValidateOpDef(op).ok();
}
