"""Writes the Parquet, Avro and packed files beside it. The tests in main/input say what they hold.

pip install pyarrow duckdb polars fastavro cramjam backports.zstd 'pyspark<4', and have zstd and zip.
"""
import base64, glob, os, shutil, subprocess, tempfile, uuid
from datetime import date, datetime, time, timezone
from decimal import Decimal

import duckdb, fastavro, polars, pyarrow as pa, pyarrow.parquet as pq, pyarrow.parquet.encryption as pe
from pyspark.sql import SparkSession

os.chdir(os.path.dirname(os.path.abspath(__file__)))
LOCAL = datetime(2026, 3, 14, 12, 59, 19, 999)
INSTANT = LOCAL.replace(tzinfo=timezone.utc)
BEFORE_EPOCH = datetime(1969, 12, 31, 23, 59, 59, 999999, timezone.utc)
UUID = uuid.UUID('123e4567-e89b-12d3-a456-426614174000')

# Each tool writes the same orders.
ORDERS = [
    {'id': 2**63 - 1, 'shop': 'Zürich', 'ts': INSTANT, 'day': date(2026, 3, 14), 'price': Decimal('0.30'),
     'tags': ['a', None], 'buyer': {'seen': INSTANT, 'lines': [{'n': 1}, {'n': None}]}},
    {'id': -1, 'shop': 'Zug', 'ts': BEFORE_EPOCH, 'day': date(1969, 12, 31), 'price': Decimal('-12.34'),
     'tags': [], 'buyer': {'seen': None, 'lines': []}},
    dict.fromkeys(['id', 'shop', 'ts', 'day', 'price', 'tags', 'buyer']),
]
# The columns of Spark's Kafka source. The values have a timestamp of their own, in seconds.
TOPIC = [
    {'key': key, 'value': value, 'topic': 'orders', 'partition': partition, 'offset': offset, 'timestamp': INSTANT,
     'timestampType': 0}
    for key, value, partition, offset in [
        (b'a', b'{"timestamp": 1773493100, "n": 1}', 0, 7), (b'a', None, 0, 8),
        (None, b'{"timestamp": 1773493101, "n": 2}', 1, 0)]
]
utc = pa.timestamp('us', 'UTC')
orders = pa.Table.from_pylist(ORDERS, pa.schema({
    'id': pa.int64(), 'shop': pa.string(), 'ts': utc, 'day': pa.date32(), 'price': pa.decimal128(9, 2),
    'tags': pa.list_(pa.string()),
    'buyer': pa.struct({'seen': utc, 'lines': pa.list_(pa.struct({'n': pa.int32()}))}),
}))


def arrow(name, table=orders, **options):
    pq.write_table(table, f'{name}.parquet', store_schema=False, write_statistics=False, **options)


arrow('orders-plain', compression='none', row_group_size=2)
arrow('orders-brotli', compression='brotli', data_page_size=1, write_batch_size=1)
arrow('orders-delta', compression='lz4', data_page_version='2.0', use_dictionary=False, write_page_checksum=True,
      column_encoding={'id': 'DELTA_BINARY_PACKED', 'shop': 'DELTA_BYTE_ARRAY', 'day': 'BYTE_STREAM_SPLIT'})
arrow('empty', orders.slice(0, 0))
arrow('types', pa.table({
    'yes': [True], 'u32': pa.array([2**32 - 1], pa.uint32()), 'u64': pa.array([2**64 - 1], pa.uint64()),
    'float': pa.array([0.1], pa.float32()), 'nan': [float('nan')], 'local': pa.array([LOCAL], pa.timestamp('ns')),
    'clock': [time(12, 59, 19)], 'wide': [Decimal('12345678901234567890.12')], 'bytes': [b'\xff\x00\x01'],
    'uuid': pa.array([UUID.bytes], pa.uuid()), 'map': pa.array([[(7, 'x'), (8, None)]], pa.map_(pa.int32(), pa.string())),
}), data_page_version='2.0', use_dictionary=False)
for codec in ['gzip', 'lz4']:
    arrow(f'nulls-{codec}', pa.table({'n': [1], 'none': pa.array([None], pa.string())}), compression=codec)
arrow('names', pa.table({
    'a.b': [1], 'a': [{'b': 2}], 'map': pa.array([[('__proto__', 3)]], pa.map_(pa.string(), pa.int32())),
}))
duckdb.sql("copy orders to 'orders-duckdb.parquet'")
duckdb.sql("copy (select 1::variant as extra) to 'variant.parquet'")
polars.from_arrow(orders).write_parquet('orders-polars.parquet')

spark = SparkSession.builder.master('local[1]').config('spark.ui.enabled', 'false').getOrCreate()
spark.conf.set('spark.sql.parquet.writeLegacyFormat', 'true')
for name, frame in {
    'orders-spark-legacy': spark.read.parquet('orders-plain.parquet'),
    # Lists that can hold no null have two levels, as parquet-avro writes them too.
    'two-level-lists': spark.sql("select array(1, 2) a, array(named_struct('n', 3)) b, array(array(4), array(5, 6)) c"),
    'topic-spark': spark.createDataFrame(TOPIC, 'key binary, value binary, topic string, partition int, offset long, '
                                         'timestamp timestamp, timestampType int').coalesce(1),
}.items():
    with tempfile.TemporaryDirectory() as folder:
        frame.write.mode('overwrite').parquet(folder, compression='gzip')
        shutil.copy(glob.glob(f'{folder}/part-*')[0], f'{name}.parquet')


class Keys(pe.KmsClient):
    def wrap_key(self, key, name):
        return base64.b64encode(key)


for name, is_plain in [('encrypted', False), ('encrypted-column', True)]:
    how = pe.EncryptionConfiguration('k', column_keys={'k': ['shop']}, plaintext_footer=is_plain)
    keys = pe.CryptoFactory(lambda _: Keys()).file_encryption_properties(pe.KmsConnectionConfig(), how)
    arrow(name, orders.select(['shop']), encryption_properties=keys)


def record(name, **fields):
    return {'type': 'record', 'name': name, 'fields': [{'name': k, 'type': ['null', v]} for k, v in fields.items()]}


micros = {'type': 'long', 'logicalType': 'timestamp-micros'}
schema = record(
    'Order', id='long', shop='string', ts=micros, day={'type': 'int', 'logicalType': 'date'},
    price={'type': 'bytes', 'logicalType': 'decimal', 'precision': 9, 'scale': 2},
    tags={'type': 'array', 'items': ['null', 'string']},
    buyer=record('Buyer', seen=micros, lines={'type': 'array', 'items': record('Line', n='int')}),
)
for codec in ['null', 'deflate', 'snappy', 'zstandard', 'bzip2']:
    with open(f'orders-{codec}.avro', 'wb') as file:
        fastavro.writer(file, schema, ORDERS, codec, sync_interval=1)
with open('topic-spark.avro', 'wb') as file:
    fastavro.writer(file, record('topLevelRecord', key='bytes', value='bytes', topic='string', partition='int',
                                 offset='long', timestamp=micros, timestampType='int'), TOPIC, 'snappy')

subprocess.run('''
    rm -f encrypted.zip; seq 1000 > lines
    zstd -qf lines -o sized.zst; cat lines | zstd --long > streamed.zst
    zip -qP secret encrypted.zip lines; cat lines | zip -q - - | cat > streamed.zip; rm lines
''', shell=True, check=True)
