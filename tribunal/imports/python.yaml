# What the import check knows about Python packages. `src/analysis/index/imports/packages.rs` explains each key.
standard: >
  BaseHTTPServer ConfigParser HTMLParser Queue SocketServer StringIO Tkinter abc aifc annotationlib antigravity apt
  apt_pkg argparse array ast asynchat asyncio asyncore atexit audioop awsglue base64 bdb binascii binhex bisect bmesh
  bpy builtins bz2 cPickle cProfile cStringIO calendar cgi cgitb chunk cmath cmd code codecs codeop collections
  colorsys compileall compression concurrent configparser contextlib contextvars cookielib copy copyreg crypt csv
  ctypes curses dataclasses datetime dbm dbus decimal difflib dis distutils doctest dummy_threading email encodings
  ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch formatter fractions ftplib functools gc gdb
  genericpath getopt getpass gettext gi glob graphlib grp gzip hashlib heapq hmac html http httplib idlelib imaplib
  imghdr imp importlib inspect io ipaddress itertools js json keyword lib2to3 linecache lldb locale logging lzma
  machine macpath mailbox mailcap marshal math mathutils micropython mimetypes mmap modulefinder msilib msvcrt
  multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev parser
  pathlib pdb pickle pickletools pip pipes pkg_resources pkgutil platform plistlib poplib posix posixpath pprint
  profile profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat pyodide queue quopri random re readline
  reprlib resource rlcompleter runpy sched secrets select selectors setuptools shelve shlex shutil signal site smtpd
  smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string
  stringprep struct sublime sublime_plugin subprocess sunau symbol symtable sys sysconfig syslog tabnanny tarfile
  telnetlib tempfile termios test textwrap this threading time timeit tkinter token tokenize tomllib trace traceback
  tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib urllib2 urlparse uu uuid uwsgi
  uwsgidecorators venv warnings wave weakref webbrowser wheel winreg winsound wsgiref xdrlib xml xmlrpc xmlrpclib
  zipapp zipfile zipimport zlib zoneinfo
manifests: [pyproject.toml, setup.py, setup.cfg, Pipfile, "*requirements*.txt", "*requirements*.in", requirements, "environment*.yml", "environment*.yaml", pixi.toml]
supplements: [poetry.lock, uv.lock, pdm.lock, pixi.lock, Pipfile.lock, "pylock*.toml", "*requirements*.lock", "constraints*.txt", tox.ini, meta.yaml, "Dockerfile*", "*.Dockerfile", __manifest__.py, manifest.json]
providers:
  Bio: biopython
  Crypto: pycryptodome pycrypto
  Cryptodome: pycryptodomex
  MySQLdb: mysqlclient mysql-python
  OpenSSL: pyopenssl
  PIL: pillow matplotlib torchvision scikit-image weasyprint reportlab streamlit
  aiohttp: discord.py litellm
  anyio: fastapi starlette httpx openai anthropic
  asgiref: django channels
  attr: attrs aiohttp jsonschema
  attrs: aiohttp jsonschema
  billiard: celery
  boto3: aioboto3 django-storages
  botocore: boto3 aioboto3 aiobotocore awscli django-storages
  bs4: beautifulsoup4
  bson: pymongo motor mongoengine beanie
  cairo: pycairo
  certifi: requests httpx
  cffi: cryptography
  charset_normalizer: requests
  click: flask typer uvicorn celery black
  cryptography: pyopenssl paramiko authlib python-jose scrapy
  cv2: opencv
  dateutil: pandas boto3 botocore arrow matplotlib celery
  debug_toolbar: django-debug-toolbar
  django: djangorestframework wagtail
  django_filters: django-filter
  dns: dnspython pymongo email-validator
  dotenv: pydantic-settings
  editor: python-editor
  email_validator: pydantic fastapi
  fitz: pymupdf
  git: gitpython
  google: protobuf grpcio firebase-admin googleapis-common-protos
  googleapiclient: google-api-python-client
  greenlet: gevent sqlalchemy
  gridfs: pymongo motor
  grpc: grpcio
  grpc_tools: grpcio-tools
  httpcore: httpx
  httpx: openai anthropic fastapi
  huggingface_hub: transformers datasets diffusers
  idna: requests httpx
  imblearn: imbalanced-learn
  IPython: jupyter notebook jupyterlab ipykernel
  itsdangerous: flask quart
  jinja2: flask quart sphinx fastapi ansible mkdocs
  joblib: scikit-learn
  jwt: djangorestframework-simplejwt flask-jwt-extended
  keras: tensorflow
  kombu: celery
  langchain_core: langchain langgraph
  lxml: scrapy python-docx parsel
  mako: alembic
  markupsafe: jinja2 flask quart
  matplotlib: seaborn
  mpl_toolkits: matplotlib seaborn
  nacl: pynacl paramiko
  numpy: pandas scipy matplotlib scikit-learn opencv torch tensorflow transformers seaborn
  oauth2_provider: django-oauth-toolkit
  packaging: setuptools pytest gunicorn matplotlib
  pandas: seaborn streamlit geopandas
  pydantic: fastapi sqlmodel openai anthropic langchain django-ninja
  pydantic_core: pydantic fastapi
  pylab: matplotlib
  pymongo: motor mongoengine beanie
  pythoncom: pywin32
  pytz: pandas django celery
  pywintypes: pywin32
  rest_framework: djangorestframework
  rest_framework_nested: drf-nested-routers
  rest_framework_simplejwt: djangorestframework-simplejwt
  rich: typer textual
  scipy: scikit-learn
  six: python-dateutil pandas boto3
  skimage: scikit-image
  sklearn: scikit-learn
  social_core: social-auth-core social-auth-app-django
  social_django: social-auth-app-django
  socks: pysocks
  sqlalchemy: alembic sqlmodel
  sqlparse: django
  starlette: fastapi
  tqdm: transformers openai nltk
  twisted: scrapy daphne
  typing_extensions: pydantic fastapi sqlalchemy openai anthropic mypy
  urllib3: requests boto3 botocore selenium sentry-sdk
  uvicorn: fastapi
  werkzeug: flask quart
  win32api: pywin32
  win32com: pywin32
  win32con: pywin32
  win32file: pywin32
  wtforms: flask-wtf
  wx: wxpython
  yaml: pyyaml ansible mkdocs transformers kubernetes
  yarl: aiohttp
  zmq: pyzmq
  zope: twisted scrapy
