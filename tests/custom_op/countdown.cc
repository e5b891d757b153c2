// A custom dataset op that yields n, n - 1, ..., 1.
#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/dataset.h"
#include "tensorflow/core/framework/op.h"

namespace tensorflow::data {
namespace {

class Countdown : public DatasetBase {
 public:
  Countdown(OpKernelContext* ctx, int64_t start) : DatasetBase(DatasetContext(ctx)), start_(start) {}

  std::unique_ptr<IteratorBase> MakeIteratorInternal(const std::string& prefix) const override {
    return std::make_unique<Walk>(Walk::Params{this, prefix + "::Countdown"});
  }
  const DataTypeVector& output_dtypes() const override { return types_; }
  const std::vector<PartialTensorShape>& output_shapes() const override { return shapes_; }
  std::string DebugString() const override { return "Countdown"; }
  absl::Status CheckExternalState() const override { return absl::OkStatus(); }
  absl::Status InputDatasets(std::vector<const DatasetBase*>*) const override {
    return absl::OkStatus();
  }

 protected:
  absl::Status AsGraphDefInternal(SerializationContext*, DatasetGraphDefBuilder* builder,
                                  Node** output) const override {
    Node* start = nullptr;
    TF_RETURN_IF_ERROR(builder->AddScalar(start_, &start));
    return builder->AddDataset(this, {start}, output);
  }

 private:
  class Walk : public DatasetIterator<Countdown> {
   public:
    explicit Walk(const Params& params) : DatasetIterator(params), left_(dataset()->start_) {}

    absl::Status GetNextInternal(IteratorContext*, std::vector<Tensor>* out, bool* end) override {
      const int64_t value = left_--;
      *end = value <= 0;
      if (!*end) out->emplace_back(value);
      return absl::OkStatus();
    }
    absl::Status SaveInternal(SerializationContext*, IteratorStateWriter*) override {
      return absl::UnimplementedError("Countdown cannot be saved");
    }
    absl::Status RestoreInternal(IteratorContext*, IteratorStateReader*) override {
      return absl::UnimplementedError("Countdown cannot be restored");
    }

   private:
    std::atomic<int64_t> left_;
  };

  const int64_t start_;
  const DataTypeVector types_{DT_INT64};
  const std::vector<PartialTensorShape> shapes_{TensorShape()};
};

class CountdownOp : public DatasetOpKernel {
 public:
  using DatasetOpKernel::DatasetOpKernel;

  void MakeDataset(OpKernelContext* ctx, DatasetBase** output) override {
    *output = new Countdown(ctx, ctx->input(0).scalar<int64_t>()());
  }
};

REGISTER_OP("Demo>CountdownDataset")
    .Input("start: int64")
    .Output("handle: variant")
    .Attr("output_types: list(type) >= 1")
    .Attr("output_shapes: list(shape) >= 1")
    .SetIsStateful()
    .SetShapeFn(shape_inference::ScalarShape)
    .Doc("Counts down to one.\n\nstart: The first number.");
REGISTER_KERNEL_BUILDER(Name("Demo>CountdownDataset").Device(DEVICE_CPU), CountdownOp);

}  // namespace
}  // namespace tensorflow::data
