# The paper's model for 1,000 texts and a few layers of a sentence encoder, whose sentence vector is the mean.
pooling: mean
projection_size: 0
start_classifier: false
window_length: 128
per_device_train_batch_size: 32
head_learning_rate: 5.0e-3
num_train_epochs: 5
weight_decay: 0.0
