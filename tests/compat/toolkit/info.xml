<?xml version="1.0" encoding="UTF-8"?>
<info:toolkitInfoModel xmlns:info="http://www.ibm.com/xmlns/prod/streams/spl/toolkitInfo">
  <info:identity>
    <info:name>weir.kit</info:name>
    <info:description>Operators and native functions in IBM's form, for Weir's tests.</info:description>
    <info:version>1.0.0</info:version>
  </info:identity>
  <info:dependencies/>
</info:toolkitInfoModel>
