# The detection paper's own settings. docs/methods.md lists the flags for each of its nine rows.
encoder: google-bert/bert-base-chinese
pooling: cls
projection_size: 0
window_length: 128
per_device_train_batch_size: 32
learning_rate: 3.0e-5
head_learning_rate: 3.0e-5
num_train_epochs: 30
weight_decay: 0.0
freeze_embeddings: false
start_classifier: false
